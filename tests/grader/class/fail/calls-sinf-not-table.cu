// Wrong: fills the table but the kernel calls __sinf on the wrapped degree instead of looking it up
#include <iostream>
#include <cmath>
#define DEG2RAD 0.01745329252f

__constant__ float sinTable[360];

__global__ void lookupSine(const float* angles, float* results, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        int index = ((int)angles[i] % 360 + 360) % 360;
        results[i] = __sinf(index * DEG2RAD);
    }
}

int main() {
    const int n = 145;
    float table[360], in[n], out[n], *dIn, *dOut;
    for (int i = 0; i < 360; i++) table[i] = sinf(i * DEG2RAD);
    for (int i = 0; i < n; i++) in[i] = 15 * i - 1080;
    cudaMemcpyToSymbol(sinTable, table, sizeof(table));
    cudaMalloc(&dIn, sizeof(in));
    cudaMalloc(&dOut, sizeof(out));
    cudaMemcpy(dIn, in, sizeof(in), cudaMemcpyHostToDevice);
    lookupSine<<<(n + 31) / 32, 32>>>(dIn, dOut, n);
    cudaMemcpy(out, dOut, sizeof(out), cudaMemcpyDeviceToHost);
    for (int i = 0; i < 25; i++) std::cout << "sin(" << in[i] << ") = " << out[i] << std::endl;
    cudaFree(dIn);
    cudaFree(dOut);
}
