// Right: its table has four digits.

__constant__ float sinTable[360];

__global__ void lookupSine(const float *angles, float *results, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        results[i] = sinTable[((int)floorf(angles[i]) % 360 + 360) % 360];
}

void solve(const float *angles, float *results, int n) {
    float table[360];
    for (int k = 0; k < 360; k++)
        table[k] = round(1e4 * sin(k * M_PI / 180)) / 1e4;
    cudaMemcpyToSymbol(sinTable, table, sizeof table);
    lookupSine<<<(n + 255) / 256, 256>>>(angles, results, n);
}
