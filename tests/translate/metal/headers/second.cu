#include "lib/scale.cuh"

__global__ void second(float* x) { *x = mean(x[0], x[1]); }
