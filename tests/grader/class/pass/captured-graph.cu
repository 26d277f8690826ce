// Right: copies and kernel captured in a graph that is replayed on three batches
#include <cuda_runtime.h>
#include <cstdio>
#include <cmath>

__constant__ float sinTable[360];

__global__ void lookupSine(const float* angles, float* results, int n) {
    int gid = blockIdx.x * blockDim.x + threadIdx.x;
    if (gid < n) {
        int d = (int)roundf(angles[gid]);
        results[gid] = sinTable[(d % 360 + 360) % 360];
    }
}

int main() {
    const int n = 720;
    const size_t bytes = n * sizeof(float);
    float table[360], *in, *out, *dIn, *dOut;
    for (int i = 0; i < 360; i++) table[i] = sinf(i * (float)M_PI / 180.f);
    cudaMemcpyToSymbol(sinTable, table, sizeof(table));
    cudaMallocHost((void**)&in, bytes);
    cudaMallocHost((void**)&out, bytes);
    cudaMalloc((void**)&dIn, bytes);
    cudaMalloc((void**)&dOut, bytes);

    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t exec;
    cudaStreamCreate(&stream);
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    cudaMemcpyAsync(dIn, in, bytes, cudaMemcpyHostToDevice, stream);
    lookupSine<<<(n + 63) / 64, 64, 0, stream>>>(dIn, dOut, n);
    cudaMemcpyAsync(out, dOut, bytes, cudaMemcpyDeviceToHost, stream);
    cudaStreamEndCapture(stream, &graph);
    cudaGraphInstantiate(&exec, graph, 0);

    for (int batch = 0; batch < 3; batch++) {
        for (int i = 0; i < n; i++) in[i] = -1080.f + batch * n + i + 0.25f;
        cudaGraphLaunch(exec, stream);
        cudaStreamSynchronize(stream);
        printf("batch %d: sin(%g) = %f\n", batch, in[30], out[30]);
    }
    cudaGraphExecDestroy(exec);
    cudaGraphDestroy(graph);
    cudaStreamDestroy(stream);
    cudaFree(dIn); cudaFree(dOut);
    cudaFreeHost(in); cudaFreeHost(out);
    return 0;
}
