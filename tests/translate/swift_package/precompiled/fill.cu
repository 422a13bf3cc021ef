#include <thrust/device_ptr.h>
#include <thrust/fill.h>
int twice(int);
void fillWith(int* p, int n, int v) {
  thrust::fill(thrust::device_ptr<int>(p), thrust::device_ptr<int>(p + n), twice(v));
}
