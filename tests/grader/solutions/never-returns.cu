// Waits in an infinite loop at the end.

__constant__ float sinTable[360];

__global__ void lookupSine(const float *angles, float *results, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        results[i] = sinTable[(__float2int_rn(angles[i]) % 360 + 360) % 360];
}

static void fill(double pi) {
    float table[360];
    for (int k = 0; k < 360; k++)
        table[k] = sin(k * pi / 180);
    cudaMemcpyToSymbol(sinTable, table, sizeof table);
}

int main() {
    const int n = 1024;
    float *angles, *results;
    cudaMallocManaged(&angles, n * sizeof(float));
    cudaMallocManaged(&results, n * sizeof(float));
    cudaMemset(angles, 0, n * sizeof(float));
    fill(M_PI);
    lookupSine<<<4, 256>>>(angles, results, n);
    cudaDeviceSynchronize();
    for (volatile int i = 0;; i = 0) {}
}
