// Variables that have initialisers, and kernels that change them.
__device__ float coarse[2] = {1, 2}, fine[2] = {3, 4}, bias = 1;
__device__ float *chosen = coarse;

__global__ void retune() {
    chosen[1] = 8;
    bias = 0;
}

__global__ void choose_fine() {
    chosen = fine;
}
