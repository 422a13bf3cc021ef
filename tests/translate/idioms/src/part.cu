__device__ int minus(int x) { return -x; }
