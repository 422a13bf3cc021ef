#include "loops.h"

#include <algorithm>
#include <cmath>
#include <cstddef>

void triad(float* a, const float* b, const float* c, float scalar, int n) {
#pragma omp parallel for
  for (int i = 0; i < n; ++i) a[i] = b[i] + scalar * c[i];
}

void diffuse(const float* in, float* out, int side, float rate) {
  const ptrdiff_t plane = side * side;
#pragma omp parallel for collapse(2)
  for (int z = 0; z < side; ++z) {
    for (int y = 0; y < side; ++y) {
      const float* __restrict from = in + z * plane + y * side;
      float* __restrict to = out + z * plane + y * side;
      if (y == 0 || y == side - 1 || z == 0 || z == side - 1) {
        std::copy_n(from, side, to);
        continue;
      }
      to[0] = from[0];
      for (ptrdiff_t x = 1; x < side - 1; ++x) {
        const float around = from[x - 1] + from[x + 1] + from[x - side] + from[x + side] +
                             from[x - plane] + from[x + plane];
        to[x] = from[x] + rate * (around - 6 * from[x]);
      }
      to[side - 1] = from[side - 1];
    }
  }
}

void accelerate(const float4* bodies, float3* accelerations, int n, float softening) {
#pragma omp parallel for
  for (int i = 0; i < n; ++i) {
    float3 sum = {0, 0, 0};
    for (int j = 0; j < n; ++j) {
      const float3 offset = {bodies[j].x - bodies[i].x, bodies[j].y - bodies[i].y,
                             bodies[j].z - bodies[i].z};
      const float squared = offset.x * offset.x + offset.y * offset.y + offset.z * offset.z;
      const float inverse = 1 / std::sqrt(squared + softening);
      const float pull = bodies[j].w * inverse * inverse * inverse;
      sum = {sum.x + offset.x * pull, sum.y + offset.y * pull, sum.z + offset.z * pull};
    }
    accelerations[i] = sum;
  }
}
