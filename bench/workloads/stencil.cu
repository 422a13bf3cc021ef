// A step of the heat equation on a 400^3 grid: a seven-point stencil, with fixed faces.
#include "workload.cuh"

__global__ void diffuse(const float* __restrict__ in, float* __restrict__ out, int nx, int ny,
                        int nz, float rate) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  const int z = blockIdx.z * blockDim.z + threadIdx.z;
  if (x >= nx || y >= ny || z >= nz) return;
  const int plane = nx * ny, i = z * plane + y * nx + x;
  float value = in[i];
  if (x > 0 && x < nx - 1 && y > 0 && y < ny - 1 && z > 0 && z < nz - 1) {
    const float around =
        in[i - 1] + in[i + 1] + in[i - nx] + in[i + nx] + in[i - plane] + in[i + plane];
    value += rate * (around - 6 * value);
  }
  out[i] = value;
}

int main(int argc, char** argv) {
  const int side = Workload(argc, argv).size(400, 3);
  DeviceArray<float> in(side * side * side), out(in.size());
  fillRandom(in, 1);
  const dim3 block(32, 4, 2);
  const dim3 grid(blocksFor(side, block.x), blocksFor(side, block.y), blocksFor(side, block.z));
  const double time =
      timeOnDevice([&] { diffuse<<<grid, block>>>(in, out, side, side, side, 0.1f); });
  report("stencil", time, realChecksum<float>(out, 2e-6));
}
