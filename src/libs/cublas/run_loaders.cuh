// Loaders for operands that have a stride of 1, which read 8 or 16 bytes at a time.
#pragma once

#include "libs/cublas/gemm_tiles.cuh"

namespace smelt::libs::blas {

/// A thread's place in a panel, from which it reads runs along the stride of 1. They stay whole
/// words, since any work on them would have to wait for the load.
template <class Stored, int Length>
class RunReader {
 public:
  static constexpr int perWord = 4 / sizeof(Stored);
  using Words = Run<uint32_t, Length / perWord>;

  __device__ RunReader(const Panel<float>& panel, int line)
      : origin_(panel.view.addressOf<Bits>(panel.first + line * panel.lineStride)),
        depthStride_(panel.depthStride),
        end_(line < panel.lines ? panel.end : 0),
        linesLeft_(panel.lines - line),
        isAligned_(isAligned(origin_, alongDepth() ? 0 : depthStride_, Length)) {}

  __device__ bool alongDepth() const { return depthStride_ == 1; }

  __device__ Words read(int depth) const {
    const Bits* address = origin_ + depth * depthStride_;
    const int available = alongDepth() ? end_ - depth : depth < end_ ? linesLeft_ : 0;
    if (isAligned_ && available >= Length) return *reinterpret_cast<const Words*>(address);
    Words words = {};
#pragma unroll
    for (int i = 0; i < Length; i++) {
      if (i < available) words[i / perWord] |= uint32_t{address[i]} << i % perWord * 16;
    }
    return words;
  }

 private:
  using Bits = std::conditional_t<perWord == 1, uint32_t, uint16_t>;

  const Bits* origin_;
  int64_t depthStride_;
  int end_, linesLeft_;
  bool isAligned_;
};

/// Loads float or bfloat16 for a GemmTile. All of a thread's runs start in one line.
template <class Element, class Slab, int Threads>
class RunLoader {
 public:
  using Stored = Element;

  __device__ explicit RunLoader(const Panel<float>& panel)
      : line_(panel.depthStride == 1 ? threadIdx.x / threadsPerLine : threadIdx.x % across * 4),
        step_(panel.depthStride == 1 ? threadIdx.x % threadsPerLine * 4 : threadIdx.x / across),
        reader_(panel, line_) {}

  __device__ void fetch(int firstDepth) {
#pragma unroll
    for (int i = 0; i < count; i++) runs_[i] = reader_.read(firstDepth + step_ + i * pitch);
  }

  __device__ void stash(Slab& slab) const {
#pragma unroll
    for (int i = 0; i < count; i++) {
      const auto stored = __builtin_bit_cast(Run<Stored>, runs_[i]);
      const Run<float> run = {stored[0], stored[1], stored[2], stored[3]};
      const int step = step_ + i * pitch;
      if (reader_.alongDepth()) {
#pragma unroll
        for (int j = 0; j < 4; j++) slab.at(step + j, line_) = run[j];
      } else {
        slab.run(step, line_) = run;
      }
    }
  }

 private:
  static constexpr int across = Slab::lines / 4, threadsPerLine = Threads / Slab::lines;
  /// Either way, the block reads this many steps at once.
  static constexpr int pitch = 4 * threadsPerLine, count = Slab::depth / pitch;

  int line_, step_;
  RunReader<Stored, 4> reader_;
  RunReader<Stored, 4>::Words runs_[count];
};

/// Loads half for a TensorTile, whose lines are in one piece. Where the operand's are not, a thread
/// reads neighbouring steps of 8 lines, and pairs them up.
template <class Slab, int Threads>
class PairLoader {
 public:
  using Stored = __half;

  __device__ explicit PairLoader(const Panel<float>& panel)
      : line_(panel.depthStride == 1 ? threadIdx.x / threadsPerLine : threadIdx.x / down * 8),
        step_(panel.depthStride == 1 ? threadIdx.x % threadsPerLine * 8
                                     : threadIdx.x % down * count),
        reader_(panel, line_) {}

  __device__ void fetch(int firstDepth) {
#pragma unroll
    for (int i = 0; i < count; i++) {
      runs_[i] = reader_.read(firstDepth + step_ + i * (reader_.alongDepth() ? pitch : 1));
    }
  }

  __device__ void stash(Slab& slab) const {
    if (reader_.alongDepth()) {
#pragma unroll
      for (int i = 0; i < count; i++) slab.template pairs<4>(step_ + i * pitch, line_) = runs_[i];
      return;
    }
#pragma unroll
    for (int line = 0; line < 8; line++) {
      Run<uint32_t, count / 2> pairs;
#pragma unroll
      for (int i = 0; i < count; i += 2) {
        const uint32_t even = runs_[i][line / 2], odd = runs_[i + 1][line / 2];
        pairs[i / 2] =
            line % 2 == 0 ? (even & 0xffff) | odd << 16 : even >> 16 | (odd & 0xffff0000);
      }
      slab.template pairs<count / 2>(step_, line_ + line) = pairs;
    }
  }

 private:
  static constexpr int threadsPerLine = Threads / Slab::lines, pitch = 8 * threadsPerLine;
  static constexpr int count = Slab::depth / pitch, down = Slab::depth / count;

  int line_, step_;
  RunReader<__half, 8> reader_;
  Run<uint32_t> runs_[count];
};

}  // namespace smelt::libs::blas
