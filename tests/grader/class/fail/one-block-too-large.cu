// Wrong: launches one block of 2161 threads, over the limit of 1024, so the kernel never runs
#include <stdio.h>
#include <math.h>
#define N 2161

__constant__ float sinTable[360];
float angles[N], results[N], table[360];

__global__ void lookupSine(const float* angles, float* results, int n){
  int i=blockIdx.x*blockDim.x+threadIdx.x;
  if(i<n) results[i]=sinTable[((int)angles[i]+1080)%360];
}

int main(){
  cudaDeviceProp prop;
  cudaGetDeviceProperties(&prop,0);
  printf("Running on %s\n",prop.name);
  for(int i=0;i<360;i++) table[i]=sin(i*3.14159265/180);
  for(int i=0;i<N;i++) angles[i]=i-1080;
  float *a,*r;
  cudaMalloc(&a,sizeof(angles));
  cudaMalloc(&r,sizeof(results));
  cudaMemcpyToSymbol(sinTable,table,sizeof(table));
  cudaMemcpy(a,angles,sizeof(angles),cudaMemcpyHostToDevice);
  lookupSine<<<1,N>>>(a,r,N);
  cudaMemcpy(results,r,sizeof(results),cudaMemcpyDeviceToHost);
  for(int i=0;i<N;i+=180) printf("%.0f %.3f\n",angles[i],results[i]);
  cudaFree(a);cudaFree(r);
  getchar();
}
