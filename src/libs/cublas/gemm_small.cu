// Products in small tiles, whose operands are read element by element.
#include "libs/cublas/gemm_tiles.cuh"

namespace smelt::libs::blas {
namespace {

/// Neighbouring threads read along whichever stride is the shorter.
template <class Slab, int Threads>
class ElementLoader {
 public:
  using Stored = Slab::Element;

  __device__ explicit ElementLoader(const Panel<Stored>& panel) : panel_(panel) {
    const bool alongDepth = panel.depthStride < panel.lineStride;
    line_ = alongDepth ? threadIdx.x / threadsPerLine : threadIdx.x % Slab::lines;
    step_ = alongDepth ? threadIdx.x % threadsPerLine : threadIdx.x / Slab::lines;
    if (line_ < panel.lines) panel_.first += line_ * panel.lineStride;
  }

  /// As in RunReader, what lies outside the panel is read from its edge, and cleared later.
  __device__ void fetch(int firstDepth) {
    depth_ = firstDepth + step_;
    if (panel_.view.holdsValues()) {
#pragma unroll
      for (int i = 0; i < count; i++)
        elements_[i] = *panel_.view.template addressOf<Stored>(indexOf(i));
    } else {
#pragma unroll
      for (int i = 0; i < count; i++) elements_[i] = panel_.view.load(indexOf(i));
    }
  }

  __device__ void stash(Slab& slab) const {
#pragma unroll
    for (int i = 0; i < count; i++) {
      slab.at(step_ + i * threadsPerLine, line_) = isInside(i) ? elements_[i] : 0;
    }
  }

 private:
  static constexpr int threadsPerLine = Threads / Slab::lines, count = Slab::depth / threadsPerLine;

  __device__ bool isInside(int i) const { return depth_ + i * threadsPerLine < panel_.end; }
  __device__ int64_t indexOf(int i) const {
    return panel_.first + (isInside(i) ? depth_ + i * threadsPerLine : 0) * panel_.depthStride;
  }

  Panel<Stored> panel_;
  int line_, step_, depth_;
  Stored elements_[count];
};

template <class Value>
using SmallTile = GemmTile<Value, smallTile, smallTile, 64 / sizeof(Value)>;

template <class Value>
__global__ void addSlicesKernel(const Gemm product, const void* sums, int slices) {
  const int area = product.rows * product.columns;
  BlockNumber block;
  const int index = block.take(divideUp(area, blockThreads)) * blockThreads + threadIdx.x;
  if (index >= area) return;
  const Value* parts = static_cast<const Value*>(sums) + block.rest() * slices * area + index;
  Value sum = 0;
  for (int slice = 0; slice < slices; slice++) sum += parts[slice * area];
  GemmOutput<Value>(product, block.rest()).store(index % product.rows, index / product.rows, sum);
}

}  // namespace

void multiplyInSmallTiles(const Gemm& product, int slices, cudaStream_t stream) {
  const auto multiply = [&]<class Value>(Value) {
    using Tile = SmallTile<Value>;
    launchTiles<Tile>(tileKernel<Tile, ElementLoader>, product, slices, stream);
  };
  product.d.type == CUDA_R_32I ? multiply(int()) : withValueType(product.d.type, multiply);
}

void addSlices(const Gemm& product, const void* sums, int slices, cudaStream_t stream) {
  launch(product.d.type == CUDA_R_64F ? addSlicesKernel<double> : addSlicesKernel<float>,
         product.batches * divideUp(product.rows * product.columns, blockThreads), blockThreads,
         stream, product, sums, slices);
}

}  // namespace smelt::libs::blas
