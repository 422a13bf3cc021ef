#include "lib/scale.cuh"

__global__ void first(int* x) { *x = scaled(*x); }

int main() {}
