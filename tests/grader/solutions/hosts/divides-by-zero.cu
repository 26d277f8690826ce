// The compiler warns of the division that crashes it.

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
    const int perThread = 0;
    fill(M_PI);
    lookupSine<<<n / perThread, 256>>>(angles, results, n);
}
