// Right: asks how many angles there are.
#include <iostream>
#include <cmath>
using namespace std;

__constant__ float sinTable[360];

__global__ void lookupSine(const float *angles, float *results, int n)
{
	int i = blockIdx.x * blockDim.x + threadIdx.x;
	if (i < n)
		results[i] = sinTable[((int)angles[i] % 360 + 360) % 360];
}

int main()
{
	int n = 0;
	cout << "How many angles? ";
	cin >> n;
	float t[360], *a = new float[n], *r = new float[n], *da, *dr;
	for (int i = 0; i < 360; i++) t[i] = sin(i * M_PI / 180);
	for (int i = 0; i < n; i++) cin >> a[i];
	cudaMemcpyToSymbol(sinTable, t, sizeof(t));
	cudaMalloc(&da, n * sizeof(float));
	cudaMalloc(&dr, n * sizeof(float));
	cudaMemcpy(da, a, n * sizeof(float), cudaMemcpyHostToDevice);
	lookupSine<<<(n + 255) / 256, 256>>>(da, dr, n);
	cudaMemcpy(r, dr, n * sizeof(float), cudaMemcpyDeviceToHost);
	for (int i = 0; i < n; i++) cout << r[i] << endl;
	return 0;
}
