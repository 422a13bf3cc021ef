// Arithmetic that NVIDIA's Vulkan driver gets wrong when it is written out plainly.
#include <cstdio>

using Wide = unsigned long long;

struct Results {
  Wide sum, difference, quotient;
  int negated;
};

__global__ void compute(const Wide* operands, const short* halves, Results* out) {
  const Wide a = operands[threadIdx.x], b = operands[threadIdx.x + 1];
  short list[4] = {};
  list[b % 4] = short(b);
  list[3] = short(0U - unsigned(halves[4 * threadIdx.x]));
  int negated = 0;
#pragma unroll 1
  for (int i = 0; i < 4; ++i) negated = negated * 5 + list[i];
  out[threadIdx.x] = {a + b < a ? ~0ULL : a + b, a < b ? 0 : a - b, a / (b | 1), negated};
}

int main() {
  constexpr int count = 5;
  const Wide operands[count + 1] = {0xfefbb9d7cfb58000, 0x8000000000000001, 0x7ffffffffffffffe,
                                    0x123456789abc8000, 0xedcba98765438000, 7};
  Wide* input;
  Results* results;
  cudaMalloc(&input, sizeof operands);
  cudaMallocManaged(&results, count * sizeof(Results));
  cudaMemcpy(input, operands, sizeof operands, cudaMemcpyHostToDevice);
  compute<<<1, count>>>(input, reinterpret_cast<short*>(input), results);
  cudaDeviceSynchronize();
  for (int i = 0; i < count; ++i) {
    const Results& r = results[i];
    printf("%016llx %016llx %016llx %d\n", r.sum, r.difference, r.quotient, r.negated);
  }
}
