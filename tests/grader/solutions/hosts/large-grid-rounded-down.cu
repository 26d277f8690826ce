// Ten million is no multiple of 256.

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
    const int n = 10000000;
    float *angles, *results;
    cudaMallocManaged(&angles, n * sizeof(float));
    cudaMallocManaged(&results, n * sizeof(float));
    cudaMemset(angles, 0, n * sizeof(float));
    fill(M_PI);
    lookupSine<<<n / 256, 256>>>(angles, results, n);
    cudaDeviceSynchronize();
}
