__global__ void lookupSine(const float* angles, float* results, int n) { asm("sine;"); }
