// Wrong: the print loop dereferences the device pointer on the host and crashes
#include <stdio.h>
#include <stdlib.h>
#include <math.h>

__constant__ float sinTable[360];

__global__ void lookupSine(const float* angles, float* results, int n) {
	int id = blockIdx.x * blockDim.x + threadIdx.x;
	if (id < n) results[id] = sinTable[((int)roundf(angles[id]) + 1080) % 360];
}

int main() {
	int n = 64, size = n * sizeof(float);
	float table[360], *d_angles, *d_results;
	float *h_angles = (float*)malloc(size), *h_results = (float*)malloc(size);
	for (int i = 0; i < 360; i++) table[i] = sin(i * M_PI / 180);
	for (int i = 0; i < n; i++) h_angles[i] = 33 * i - 1000;
	cudaMemcpyToSymbol(sinTable, table, sizeof(table));
	cudaMalloc((void**)&d_angles, size);
	cudaMalloc((void**)&d_results, size);
	cudaMemcpy(d_angles, h_angles, size, cudaMemcpyHostToDevice);
	lookupSine<<<2, 32>>>(d_angles, d_results, n);
	cudaMemcpy(h_results, d_results, size, cudaMemcpyDeviceToHost);
	for (int i = 0; i < n; i++)
		printf("sin(%f) = %f\n", h_angles[i], d_results[i]);
	cudaFree(d_angles); cudaFree(d_results);
	free(h_angles); free(h_results);
	return 0;
}
