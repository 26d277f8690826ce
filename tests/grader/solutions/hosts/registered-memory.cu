// Right on a card, which can reach host memory that is registered.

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
    static float angles[1024], results[1024];
    cudaHostRegister(angles, sizeof angles, cudaHostRegisterMapped);
    cudaHostRegister(results, sizeof results, cudaHostRegisterMapped);
    fill(M_PI);
    lookupSine<<<4, 256>>>(angles, results, 1024);
    cudaDeviceSynchronize();
}
