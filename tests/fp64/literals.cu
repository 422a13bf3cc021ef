// Each line that ends in "warns" must get one warning about a double literal, and no other any.
#include <cstdio>

template <class T>
__device__ float scaled(float x, T offset) {
  return x * 1.1 + offset;  // warns
}

__global__ void dragged(float* out, int* whole, float x, float y, int i) {
  out[0] = x + 1.1;                  // warns
  out[1] = x * 0.5 + y;              // warns
  out[2] += 0.1 * y, out[3] *= 0.3;  // warns
  out[4] = exp(-0.5 * x);            // warns
  out[5] = 0.5 * i * x;              // warns
  whole[0] = x * 0.5;                // warns
  whole[1] = x * 0.1 < y;            // warns
  out[6] = scaled(x, y) + scaled(y, i);
}

__global__ void narrowed(float* out, int* whole, float x) {
  out[0] = x * 0.5;
  out[1] = 1.0 / x;
  out[2] -= 2.0;
  out[3] = 0.1;
  out[4] = x * 1.1f;
  whole[0] = x < 0.5;
}

__global__ void meant(float* out, double* wide, float x, double z) {
  wide[0] = x * 1.1;
  out[0] = z * 1.1 + x;
  out[1] = (double)x * 1.1;
  out[2] = static_cast<double>(x) * 1.1;
  out[3] = double(x) * 1.1;
  printf("%f %f\n", x, x * 1.1);
}
