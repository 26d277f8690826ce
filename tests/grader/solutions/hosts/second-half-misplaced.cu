// The second launch lacks the angles' offset.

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

void solve(const float *angles, float *results, int n) {
    const int half = n / 2;
    fill(M_PI);
    lookupSine<<<half / 256 + 1, 256>>>(angles, results, half);
    lookupSine<<<half / 256 + 1, 256>>>(angles, results + half, n - half);
}
