__device__ int factor = 6;

extern "C" __global__ void scale(int* value) { *value *= factor; }
