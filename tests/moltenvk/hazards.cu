// What would go wrong in the MSL that SPIRV-Cross makes of SPIR-V in its ordinary shape.
#include <cstdio>

template <class Whole, class Part>
__global__ void overwrite(Whole* whole, Part* part, Whole* seen) {
  *whole = Whole(1);
  *part = Part(0);
  *seen = *whole;
}

// Only the accesses in the loop are coherent.
__global__ void mixCoherence(int* plain, int* looped, int count, int* seen) {
  *plain = 1;
  for (int i = 0; i < count; ++i) looped[i] = looped[count - 1 - i] + 1;
  *seen = *plain;
}

__global__ void swap(int* pair) {
  const int first = pair[0];
  pair[0] = pair[2];
  pair[2] = first;
}

__global__ void rotate(int* values) {
  const int next = values[(threadIdx.x + 1) % blockDim.x];
  __syncthreads();
  values[threadIdx.x] = next;
}

__global__ void roundTwice(float* values) {
  values[0] = __fadd_rn(__fmul_rn(values[0], values[1]), values[2]);
  values[1] = values[3] * values[4];
}

__global__ void chooseShuffled(int* values) {
  const int own = values[threadIdx.x];
  const int other = __shfl_xor_sync(~0U, own, 1);
  values[threadIdx.x] = threadIdx.x % 2 == 0 ? other : own;
}

__global__ void useReservedNames(const float* in, float* out, int count) {
  float fma = 0;
  float half = 1;
  for (int metal = 0; metal < count; ++metal) {
    fma = fmaf(in[metal], half, fma);
    half *= 2;
  }
  *out = fma;
}

template <class T, int Count>
struct Array {
  T values[Count];
  T* device = nullptr;

  T* upload() {
    cudaMalloc(&device, sizeof values);
    cudaMemcpy(device, values, sizeof values, cudaMemcpyHostToDevice);
    return device;
  }

  T operator[](int index) {
    cudaMemcpy(values, device, sizeof values, cudaMemcpyDeviceToHost);
    return values[index];
  }
};

template <class Whole, class Part>
void printOverwritten(const char* types) {
  Array<Whole, 4> memory = {{7, 7, 7, 7}};
  Whole* start = memory.upload();
  overwrite<<<1, 1>>>(start, reinterpret_cast<Part*>(start), start + 3);
  printf("%s: %g\n", types, static_cast<double>(memory[3]));
}

int main() {
  printOverwritten<float, int>("float, int");
  printOverwritten<int, char>("int, char");
  printOverwritten<int, short>("int, short");
  printOverwritten<long long, float>("long long, float");
  printOverwritten<short, long long>("short, long long");

  Array<int, 2> mixed = {};
  int* both = mixed.upload();
  mixCoherence<<<1, 1>>>(both, both, 1, both + 1);
  printf("mixed coherence: %d\n", mixed[1]);

  Array<int, 3> pair = {{1, 0, 2}};
  swap<<<1, 1>>>(pair.upload());
  printf("swapped: %d %d\n", pair[0], pair[2]);

  Array<int, 64> ring = {};
  for (int i = 0; i < 64; ++i) ring.values[i] = i;
  rotate<<<1, 64>>>(ring.upload());
  printf("rotated: %d %d %d\n", ring[0], ring[31], ring[63]);
  chooseShuffled<<<1, 32>>>(ring.device);
  printf("shuffled: %d %d %d\n", ring[0], ring[1], ring[2]);

  Array<float, 5> reals = {{0x1.001p0F, 0x1.001p0F, -0x1.002p0F, -1, 0}};
  roundTwice<<<1, 1>>>(reals.upload());
  printf("rounded twice: %g, signed zero: %g\n", reals[0], reals[1]);

  Array<float, 4> terms = {{1, 2, 3}};
  float* first = terms.upload();
  useReservedNames<<<1, 1>>>(first, first + 3, 3);
  printf("named: %g\n", terms[3]);
  printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
