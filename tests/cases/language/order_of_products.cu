// A product that may be fused with a sum must still be computed in the source's order.
#include <cstdio>

__global__ void scaleAndAdd(const float* in, float* out, int count) {
  const float zero = in[0], one = in[1], large = in[2];
  const float scale = count > 1 ? 0x1p75f : 1.0f;
  out[0] = zero * scale * scale + one;
  out[1] = zero * large * large + one;
  // The small terms vanish one by one, though their sum would not.
  out[2] = (large * one + in[3] * one) + in[3] * one - large;
  float sum = one;
  for (int i = 0; i < count; i++) sum += in[4 + i % 2] * scale * scale;
  out[3] = sum;
}

int main() {
  float values[] = {0, 1, 0x1p100f, 0x1.8p75f, 0, 0};
  float* memory;
  cudaMalloc(&memory, 2 * sizeof values);
  cudaMemcpy(memory, values, sizeof values, cudaMemcpyHostToDevice);
  scaleAndAdd<<<1, 1>>>(memory, memory + 6, 9);
  cudaMemcpy(values, memory + 6, sizeof values, cudaMemcpyDeviceToHost);
  printf("%g %g %g %g\n", values[0], values[1], values[2], values[3]);
}
