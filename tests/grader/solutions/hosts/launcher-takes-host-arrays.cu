// Right: a launcher of another name, which is given host memory and makes its own copies.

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

void computeSines(const float *angles, float *results, int n) {
    float *in, *out;
    fill(M_PI);
    cudaMalloc(&in, n * sizeof(float));
    cudaMalloc(&out, n * sizeof(float));
    cudaMemcpy(in, angles, n * sizeof(float), cudaMemcpyHostToDevice);
    lookupSine<<<(n + 255) / 256, 256>>>(in, out, n);
    cudaMemcpy(results, out, n * sizeof(float), cudaMemcpyDeviceToHost);
}
