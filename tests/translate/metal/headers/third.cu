#define FACTOR 3
#include "lib/scale.cuh"

__global__ void third(int* x) { *x = scaled(*x); }
