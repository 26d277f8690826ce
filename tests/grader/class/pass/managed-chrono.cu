// Right: managed memory, chrono timing, fmodf with a final integer wrap
#include <iostream>
#include <chrono>
#include <cmath>
using namespace std;

__constant__ float sinTable[360];

__global__ void lookupSine(const float* angles, float* results, int n)
{
	int t = blockDim.x*blockIdx.x + threadIdx.x;
	if (t < n) {
		float a = fmodf(angles[t], 360.0f);
		if (a < 0) a += 360.0f;
		results[t] = sinTable[int(a) % 360];
	}
}

int main()
{
	int n = 4321;
	float *x, *y, table[360];
	const double pi = acos(-1.0);
	cudaMallocManaged(&x, n*sizeof(float));
	cudaMallocManaged(&y, n*sizeof(float));
	for (int i = 0; i < n; i++) x[i] = -1080 + 0.5f*i;
	for (int i = 0; i < 360; i++) table[i] = sin(i*pi/180);
	cudaMemcpyToSymbol(sinTable, table, sizeof(table));

	auto start = chrono::high_resolution_clock::now();
	lookupSine<<<n/128 + 1, 128>>>(x, y, n);
	cudaDeviceSynchronize();
	auto stop = chrono::high_resolution_clock::now();

	for (int i = 0; i < n; i += 300) cout << x[i] << " -> " << y[i] << endl;
	cout << chrono::duration_cast<chrono::microseconds>(stop - start).count() << " us" << endl;
	cudaFree(x);
	cudaFree(y);
}
