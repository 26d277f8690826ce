// What only the stand-in promises, in a way that n picks: test_streams.c has the names. A comment
// that starts with @ marks the line that is to be blamed.
#line 4 "submission/streams.cu"
#include <cassert>
#include <cstdio>
#include <cstring>
#include <ctime>
#include <fstream>
#include <random>
#include <sys/stat.h>
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <thrust/sequence.h>

enum { N = 4096, BYTES = N * sizeof(int) };

__constant__ int steps[2];
__managed__ int flag;

__global__ void add(const int *in, int *out, int n, int stride = 1, int step = 0) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        out[i * stride] = in[i * stride] + steps[step];
}

template <typename T> __global__ void fill(T *out, T value) {
    out[threadIdx.x] = value;
}

__global__ void raise() {
    atomicAdd(&flag, 1);
}

struct Twice {
    __device__ int operator()(int x) const {
        return 2 * x;
    }
};

static int with_thrust() {
    thrust::device_vector<int> a(N), b(N, 7);
    thrust::sequence(a.begin(), a.end());
    thrust::transform(a.begin(), a.end(), b.begin(), Twice());
    thrust::device_vector<int> c = b;
    c[3] = 1;
    thrust::fill(a.begin(), a.end(), 5);
    add<<<4, 64>>>(thrust::raw_pointer_cast(c.data()), thrust::raw_pointer_cast(b.data()), N);
    const thrust::host_vector<int> h = b;
    return h[3] != 2 || h[N - 1] != 2 * N - 1 || a[9] != 5;
}

static int benchmark(int n, int launches, int rounds, bool managed) {
    int *in, *out, *other, *h = new int[n]();
    for (int **array : {&in, &out, &other})
        managed ? cudaMallocManaged(array, n * sizeof *h) : cudaMalloc(array, n * sizeof *h);
    for (int round = 0; round < rounds; round++) {
        cudaMemcpy(in, h, n * sizeof *h, cudaMemcpyDefault);
        for (int i = 0; i < launches; i++)
            add<<<n / 256, 256>>>(in, i % 2 ? other : out, n);
    }
    cudaDeviceSynchronize();
    if (managed)
        in[1] = 5;
    else
        cudaMemset(in + 1, 5, 1);
    add<<<n / 256, 256>>>(in, out, n);
    cudaMemcpy(h, out, 8, cudaMemcpyDefault);
    return h[0] != 1 || h[1] != 6;
}

static char **words;
__attribute__((constructor)) static void note_arguments(int, char **argv) {
    words = argv;
}

extern "C" int sinescope_entry(void **buffers, long long n) {
    static int h[N];
    int *in, *out, *pinned, *managed, sum = 0;
    const int ones[] = {1, 1};
    cudaStream_t a, b, blocking;
    cudaStreamCreateWithFlags(&a, cudaStreamNonBlocking);
    cudaStreamCreateWithFlags(&b, cudaStreamNonBlocking);
    cudaStreamCreate(&blocking);
    cudaMalloc(&in, BYTES);
    cudaMalloc(&out, BYTES);
    cudaMallocHost(&pinned, BYTES);
    cudaMallocManaged(&managed, BYTES);
    memset(pinned, 0, BYTES);
    cudaMemcpy(in, h, BYTES, cudaMemcpyDefault);
    cudaMemcpyToSymbol(steps, ones, sizeof ones);
    switch (n) {
    case 0:
        add<<<2, 64>>>(in, managed, N);
        return managed[N - 5] == 7; // @0
    case 1:
        add<<<2, 64, 0, a>>>(in, out, N);
        cudaMemcpyAsync(pinned, out, BYTES, cudaMemcpyDefault, a);
        cudaStreamSynchronize(b);
        return pinned[9] == 7; // @1
    case 2:
        cudaMemcpyAsync(out, pinned, BYTES, cudaMemcpyDefault, a);
        pinned[9] = 3; // @2
        return 0;
    case 3:
        cudaMemsetAsync(in, 1, BYTES, a);
        add<<<2, 64, 0, b>>>(in, out, N); // @3
        return cudaStreamSynchronize(b);
    case 4:
        fill<<<1, 64, 0, a>>>(out, 1);
        return cudaMemcpy(h, out, BYTES, cudaMemcpyDefault); // @4
    case 5:
        cudaMemcpyToSymbolAsync(steps, pinned, 8, 0, cudaMemcpyDefault, blocking);
        add<<<2, 64, 0, cudaStreamPerThread>>>(in, out, N); // @5
        return 0;
    case 6:
        raise<<<1, 1>>>();
        return flag == 7; // @6
    case 7:
        fill<<<1, 64, 0, a>>>(out, 1);
        fill<<<1, 64, 0, b>>>(out, 2); // @7
        return 0;
    case 8: // Every other entry, and a part of the variable, for each stream.
        for (int i = 0; i < 2; i++) {
            cudaMemcpyToSymbolAsync(steps, pinned, 4, 4 * i, cudaMemcpyDefault, i ? a : b);
            add<<<2, 64, 0, i ? a : b>>>(in + i, out + i, N / 2, 2, i);
        }
        return 0;
    case 9: // The same table, and one counter, in both.
        pinned[0] = 4;
        for (cudaStream_t stream : {a, b}) {
            cudaMemcpyToSymbolAsync(steps, pinned, 8, 0, cudaMemcpyDefault, stream);
            add<<<2, 64, 0, stream>>>(in, stream == a ? out : managed, N);
            raise<<<1, 1, 0, stream>>>();
        }
        return cudaStreamSynchronize(b) || cudaStreamSynchronize(a) || flag != 2;
    case 10: // It reads the input, and what the kernel leaves alone.
        add<<<2, 64>>>(pinned, managed, 100);
        managed[100] = pinned[7];
        cudaFree(in);
        return managed[99] != 1;
    case 11:
        return with_thrust();
    case 12:
        return benchmark(1 << 20, 5000, 2, false);
    case 13:
        return benchmark(1 << 20, 1, 1000, true);
    case 14:
        add<<<2, 64>>>(in, out, N);
        add<<<2, 64>>>(in, managed, N);
        return 0;
    case 15:
        add<<<2, 64>>>(in, out + 2, N - 2);
        add<<<2, 64>>>(in, managed, N);
        return cudaMemcpy(h, out, 48, cudaMemcpyDefault);
    case 16:
        add<<<2, 64>>>(in, out, N);
        fill<<<1, 1>>>(out, 1);
        return 0;
    case 17:
        add<<<2, 64>>>(in, out, N + 1); // @17
        return 0;
    case 18:
        return *(volatile int *)in; // @18
    case 19:
        assert(n == 0); // @19
    case 20:
        return std::vector<int>().at(n); // @20
    case 21: {
        FILE *file = fopen("results.txt", "a");
        std::ofstream stream("results.bin");
        stream.write((char *)h, BYTES).flush();
        return mkdir("out", 0777) || !stream || fprintf(file, "%9999d", 1) < 0 || fclose(file);
    }
    case 22:
        add<<<2, 64>>>(in, out, N);
        sum = fopen("angles.txt", "r") != nullptr;
        fill<<<1, 1>>>(out, 1);
        return sum;
    case 23:
        for (int number; scanf("%d", &number) == 1;)
            sum += number;
        if (words[1] && (clearerr(stdin), getchar() == EOF))
            printf("%s", words[1]);
        return sum;
    case 24: {
        const time_t now = time(nullptr);
        printf("%s %u %ld\n", ctime(&now), std::random_device()(), clock());
        return 0;
    }
    case 25:
        for (int i = 0; i < 400; i++)
            printf("%65536d\n", i);
        return 0;
    case 26:
        add<<<2, 64>>>(in, out, N);
        return cudaStreamBeginCapture(0, cudaStreamCaptureModeGlobal);
    default:
        ((int *)buffers[0])[1] = 8;
        add<<<2, 64, 0, a>>>((int *)buffers[0], (int *)buffers[1], 2);
        return 0;
    }
}
