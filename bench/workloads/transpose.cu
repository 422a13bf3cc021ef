// Transposes an 8192 x 8192 matrix of floats, through padded tiles in shared memory.
#include "workload.cuh"

constexpr int tile = 32;
constexpr int blockRows = 8;

__global__ void transpose(const float* in, float* out, int rows, int columns) {
  __shared__ float values[tile][tile + 1];
  int x = blockIdx.x * tile + threadIdx.x, y = blockIdx.y * tile + threadIdx.y;
  for (int j = 0; j < tile; j += blockRows) {
    if (x < columns && y + j < rows)
      values[threadIdx.y + j][threadIdx.x] = in[(y + j) * columns + x];
  }
  __syncthreads();
  x = blockIdx.y * tile + threadIdx.x;
  y = blockIdx.x * tile + threadIdx.y;
  for (int j = 0; j < tile; j += blockRows) {
    if (x < rows && y + j < columns) out[(y + j) * rows + x] = values[threadIdx.x][threadIdx.y + j];
  }
}

int main(int argc, char** argv) {
  const int side = Workload(argc, argv).size(8192, 2), tiles = blocksFor(side, tile);
  DeviceArray<float> in(side * side), out(side * side);
  fillRandom(in, 1);
  const double time = timeOnDevice(
      [&] { transpose<<<dim3(tiles, tiles), dim3(tile, blockRows)>>>(in, out, side, side); });
  report("transpose", time, exactChecksum(out));
}
