// Right: blocks of 16 by 16 threads in a grid of two dimensions.
#include <cstdio>
#include <cmath>

__constant__ float sinTable[360];

__global__ void lookupSine(const float *angles, float *results, int n)
{
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    int i = row * gridDim.x * blockDim.x + col;
    if (i < n) {
        int k = (int)lroundf(angles[i]) % 360;
        if (k < 0) k += 360;
        results[i] = sinTable[k];
    }
}

int main()
{
    const int W = 64, H = 48, n = W * H;
    static float a[H][W], r[H][W];
    float t[360], *da, *dr;
    for (int i = 0; i < 360; ++i) t[i] = std::sin(i * M_PI / 180);
    for (int y = 0; y < H; ++y) for (int x = 0; x < W; ++x) a[y][x] = x * 5 + y;
    cudaMemcpyToSymbol(sinTable, t, sizeof t);
    cudaMalloc(&da, sizeof a);
    cudaMalloc(&dr, sizeof r);
    cudaMemcpy(da, a, sizeof a, cudaMemcpyHostToDevice);
    lookupSine<<<dim3(W / 16, H / 16), dim3(16, 16)>>>(da, dr, n);
    cudaMemcpy(r, dr, sizeof r, cudaMemcpyDeviceToHost);
    printf("%f\n", r[0][6]);
}
