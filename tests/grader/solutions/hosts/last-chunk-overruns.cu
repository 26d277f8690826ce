// The last chunk is smaller than the first, and still too long.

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
    float *angles, *results;
    cudaMallocManaged(&angles, 1024 * sizeof(float));
    cudaMallocManaged(&results, 1024 * sizeof(float));
    cudaMemset(angles, 0, 1024 * sizeof(float));
    fill(M_PI);
    lookupSine<<<3, 256>>>(angles, results, 768);
    lookupSine<<<2, 256>>>(angles + 768, results + 768, 512);
    cudaDeviceSynchronize();
}
