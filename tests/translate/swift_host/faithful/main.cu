// A program in the style of a tutorial, which then runs the other files' checks.
#include <cstdio>
#include <cstdlib>
#include <vector>

// Stops at the first failure.
#define CHECK(call)                                                                              \
  do {                                                                                           \
    cudaError_t status = (call);                                                                 \
    if (status != cudaSuccess) {                                                                 \
      fprintf(stderr, "%s:%d: %s: %s\n", __FILE__, __LINE__, #call, cudaGetErrorString(status)); \
      exit(EXIT_FAILURE);                                                                        \
    }                                                                                            \
  } while (0)

// Evaluates its argument a second time if that fails.
#define REPORT(call) \
  if ((call) != cudaSuccess) printf("failed with %d\n", (call))

void numbers();
void memory();
void objects();
void aliases();

struct Line {
  float slope;
  char unused;
  double offset;
};

__constant__ float bias;

__global__ void apply(Line line, const float* in, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = line.slope * in[i] + bias;
}

static cudaError_t failing(int* count) { return ++*count < 3 ? cudaErrorNotReady : cudaSuccess; }

int main(int argc, char** argv) {
  const int n = argc > 1 ? atoi(argv[1]) : 100;
  const size_t bytes = n * sizeof(float);
  std::vector<float> host(n);
  for (int i = 0; i < n; i++) host[i] = i * 0.5f;

  float *in, *out;
  CHECK(cudaMalloc((void**)&in, bytes));
  CHECK(cudaMallocManaged(&out, bytes));  // The host reads this one.
  cudaStream_t stream;
  cudaEvent_t start, stop;
  CHECK(cudaStreamCreate(&stream));
  CHECK(cudaEventCreate(&start));
  CHECK(cudaEventCreate(&stop));

  /* Queue everything,
   * then wait once. */
  const float one = 1;
  CHECK(cudaMemcpyToSymbol(bias, &one, sizeof one));
  CHECK(cudaMemcpyAsync(in, host.data(), bytes, cudaMemcpyHostToDevice, stream));
  CHECK(cudaEventRecord(start, stream));
  dim3 block(32), grid((n + block.x - 1) / block.x);
  apply<<<grid, block, 0, stream>>>({2, 'x', 0}, in, out, n);
  CHECK(cudaGetLastError());
  CHECK(cudaEventRecord(stop, stream));
  CHECK(cudaEventSynchronize(stop));

  float milliseconds = -1;
  CHECK(cudaEventElapsedTime(&milliseconds, start, stop));
  cudaDeviceProp properties;
  CHECK(cudaGetDeviceProperties(&properties, 0));
  size_t free, total;
  CHECK(cudaMemGetInfo(&free, &total));
  printf("%g %d %d %d %d\n", out[n - 1], milliseconds >= 0, properties.warpSize,
         properties.name[0] != 0 && properties.totalGlobalMem > 0, free <= total);
  CHECK(cudaFree(in));
  CHECK(cudaFree(out));

  int count = 0;
  REPORT(failing(&count));
  printf("%d\n", count);

  numbers();
  memory();
  objects();
  aliases();
}
