// Device printf's conversions, and when its output appears.
#include "show.h"

__global__ void conversions(int negative, double real) {
  printf("%d|%5d|%-5d|%05d|%+d|% d|%.3d|%i\n", negative, 42, 42, 42, 42, 42, 7, negative);
  printf("%u|%x|%#X|%#o|%hd|%hu\n", negative, negative, 255, 8, short(negative), 65535);
  printf("%ld|%lld|%llu|%llx\n", long(negative), 1LL << 40, ~0ULL, 0xabcULL << 32);
  printf("%f|%.0f|%10.3f|%-10.2e|%E|%g|%G|%a\n", real, real, float(real), real, real, 1e-5, 1e20,
         0.5);
  printf("%f|%f|%5.1f\n", real / 0, -real / 0, -0.0);
  printf("%c%c|%3c|%s|%8s|%-8s|%.2s|%s|\n", 'o', 'k', 'x', "text", "right", "left", "cut", "");
  printf("%*d|\n", 6, 1);
  printf("100%% %p %p\n", (void*)0x1234, (void*)nullptr);
  printf("no newline, ");
  printf("seven..");
  printf("eight..\n");
}

__global__ void say(int number) { printf("kernel %d\n", number); }

__global__ void chatter() {
  for (int i = 0; i < 3000; ++i) printf("%s", i % 100 == 0 ? "." : "");
  printf("\n");
}

int main() {
  conversions<<<1, 1>>>(-12, 3.14159);
  cudaDeviceSynchronize();

  int *device, host = 0;
  cudaEvent_t event;
  cudaMalloc(&device, sizeof *device);
  cudaEventCreate(&event);
  say<<<1, 1>>>(1);
  say<<<1, 1>>>(2);
  cudaMemcpy(&host, device, sizeof host, cudaMemcpyDeviceToHost);
  printf("after a copy\n");
  say<<<1, 1>>>(3);
  cudaEventRecord(event);
  cudaEventSynchronize(event);
  printf("after an event\n");
  chatter<<<1, 1>>>();
  cudaStreamSynchronize(0);
  SHOW(cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 1 << 20));
  say<<<1, 1>>>(4);
  SHOW(cudaDeviceReset());
}
