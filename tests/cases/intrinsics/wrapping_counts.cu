// atomicInc and atomicDec from many lanes at once, which may differ in address and in limit.
#include <cstdio>

constexpr unsigned threads = 600, places = 6, most = 16;

__managed__ unsigned counters[places] = {0, 100, 0, 5, 0xfffffff0, 3};
__managed__ unsigned seen[places][most];

__global__ void count() {
  const unsigned id = blockIdx.x * blockDim.x + threadIdx.x;
  const auto note = [](unsigned place, unsigned old) { atomicAdd(&seen[place][old % most], 1); };
  note(0, atomicInc(&counters[0], 6));
  if (id % 3 != 0) note(1, atomicDec(&counters[1], 10));
  const unsigned place = 2 + id % 2;
  note(place, atomicInc(&counters[place], place == 2 ? 12 : 0));
  note(4, atomicInc(&counters[4], 0xffffffff));
  note(5, atomicDec(&counters[5], 0xffffffff));
}

int main() {
  count<<<threads / 100, 100>>>();
  cudaDeviceSynchronize();
  for (unsigned place = 0; place < places; ++place) {
    printf("%u:", counters[place]);
    for (const unsigned times : seen[place]) printf(" %u", times);
    printf("\n");
  }
}
