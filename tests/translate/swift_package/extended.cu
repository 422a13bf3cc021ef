// Kernels for the hand-written Swift of Extension.swift.
struct alignas(16) Line {
  char tag;
  float slope;
};

__constant__ int offsets[4] = {10, 20, 30, 40};

__global__ void addOffsets(int* values, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) values[i] += offsets[i % 4];
}

__global__ void __launch_bounds__(64) evaluate(char shift, Line line, bool negate, int* values) {
  const int value = shift + line.tag + line.slope * threadIdx.x;
  values[threadIdx.x] = negate ? -value : value;
}

__global__ void reverse(int* values, int gap) {
  extern __shared__ int staged[];
  staged[threadIdx.x * gap] = values[threadIdx.x];
  __syncthreads();
  values[threadIdx.x] = staged[(blockDim.x - 1 - threadIdx.x) * gap];
}

__global__ void announce(const int* values) { printf("first %d\n", *values); }

extern "C" void runExtension();

int main() {
  // A package has only the parts of the runtime that the program calls, and the Swift needs graphs.
  cudaGraph_t graph;
  cudaGraphCreate(&graph, 0);
  runExtension();
}
