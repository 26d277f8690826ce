// Right: messy, pi as 3.1416, one allocation holds both arrays
#include<stdio.h>
#include<math.h>
__constant__ float sinTable[360];
__global__ void lookupSine(const float* angles, float* results, int n){
int x=threadIdx.x+blockDim.x*blockIdx.x;
  if(x<n){
  int y=angles[x];
  //printf("%d %d\n",x,y);
  y=y+1080; //no more negatives
      y=y%360;
  results[x]=sinTable[y];}
}
int main(){
float s[360];int i;
for(i=0;i<360;i++){s[i]=sin(i*3.1416/180);}
cudaMemcpyToSymbol(sinTable,s,1440);
float A[100],B[100];
for(i=0;i<100;i++)A[i]=i*21.3-1050;
   float*mem;
   cudaMalloc((void**)&mem,200*4);
cudaMemcpy(mem,A,400,cudaMemcpyHostToDevice);
//lookupSine<<<1,100>>>(mem,mem+100,100);
lookupSine<<<4,32>>>(mem,mem+100,100);
cudaDeviceSynchronize();
cudaMemcpy(B,mem+100,400,cudaMemcpyDeviceToHost);
for(i=0;i<100;i++)printf("%f %f\n",A[i],B[i]);
}
