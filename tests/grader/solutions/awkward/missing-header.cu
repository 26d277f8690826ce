#include "out of memory.h"
__global__ void lookupSine(const float* angles, float* results, int n) {}
