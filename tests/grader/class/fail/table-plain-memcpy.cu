// Wrong: fills the table with cudaMemcpy on the symbol instead of cudaMemcpyToSymbol
#include <iostream>
#include <vector>
#include <cmath>
using namespace std;

__constant__ float sinTable[360];

__global__ void lookupSine(const float* angles, float* results, int n) {
	int i = blockIdx.x*blockDim.x + threadIdx.x;
	if (i < n) {
		int k = (int)floorf(angles[i]) + 1080;
		results[i] = sinTable[k % 360];
	}
}

int main() {
	int n = 500;
	vector<float> t(360), a(n), r(n);
	for (int i = 0; i < 360; i++) t[i] = sin(i*M_PI/180);
	for (int i = 0; i < n; i++) a[i] = 4.25f*i - 1060;
	float *da, *dr;
	cudaMalloc(&da, n*sizeof(float));
	cudaMalloc(&dr, n*sizeof(float));
	cudaMemcpy(sinTable, t.data(), 360*sizeof(float), cudaMemcpyHostToDevice);
	cudaMemcpy(da, a.data(), n*sizeof(float), cudaMemcpyHostToDevice);
	lookupSine<<<2, 256>>>(da, dr, n);
	cudaMemcpy(r.data(), dr, n*sizeof(float), cudaMemcpyDeviceToHost);
	for (int i = 0; i < 10; i++) cout << a[i] << " " << r[i] << endl;
	cudaFree(da);
	cudaFree(dr);
}
