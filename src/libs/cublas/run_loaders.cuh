// Loaders for operands that are made of aligned runs, which they read 8 or 16 bytes at a time.
#pragma once

#include "libs/cublas/gemm_tiles.cuh"

namespace smelt::libs::blas {

/// A thread's place in a panel, from which it reads runs along the stride of 1.
///
/// A branch or any work on a run would have to wait for the load. So a run outside the panel is
/// read from its edge instead. Sums of such lines are never stored, and `trimmed` clears such
/// depths.
template <class Stored, int Length>
class RunReader {
 public:
  static constexpr int perWord = 4 / sizeof(Stored);
  using Words = Run<uint32_t, Length / perWord>;

  __device__ RunReader(const Panel<float>& panel, int line)
      : origin_(panel.view.addressOf<Stored>(panel.first +
                                             (line < panel.lines ? line : 0) * panel.lineStride)),
        depthStride_(panel.depthStride),
        end_(panel.end) {}

  __device__ bool alongDepth() const { return depthStride_ == 1; }

  __device__ Words read(int depth) const {
    return *reinterpret_cast<const Words*>(origin_ +
                                           int64_t{depth < end_ ? depth : 0} * depthStride_);
  }

  __device__ Words trimmed(Words words, int depth) const {
    if (depth + Length <= end_) return words;
    const int kept = alongDepth() ? end_ - depth : depth < end_ ? Length : 0;
#pragma unroll
    for (int i = 0; i < Length / perWord; i++) {
      words[i] &= (i + 1) * perWord <= kept ? ~0U : i * perWord < kept ? 0xffff : 0;
    }
    return words;
  }

 private:
  const Stored* origin_;
  int depthStride_, end_;
};

/// Loads float, half or bfloat16 for a GemmTile. All of a thread's runs start in one line.
template <class Element, class Slab, int Threads>
class RunLoader {
 public:
  using Stored = Element;

  __device__ explicit RunLoader(const Panel<float>& panel)
      : line_(panel.depthStride == 1 ? threadIdx.x / threadsPerLine : threadIdx.x % across * 4),
        step_(panel.depthStride == 1 ? threadIdx.x % threadsPerLine * 4 : threadIdx.x / across),
        reader_(panel, line_) {}

  __device__ void fetch(int firstDepth) {
    depth_ = firstDepth + step_;
#pragma unroll
    for (int i = 0; i < count; i++) runs_[i] = reader_.read(depth_ + i * pitch);
  }

  __device__ void stash(Slab& slab) const {
#pragma unroll
    for (int i = 0; i < count; i++) {
      const auto stored =
          __builtin_bit_cast(Run<Stored>, reader_.trimmed(runs_[i], depth_ + i * pitch));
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

  int line_, step_, depth_;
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
    depth_ = firstDepth + step_;
#pragma unroll
    for (int i = 0; i < count; i++) runs_[i] = reader_.read(depthOf(i));
  }

  __device__ void stash(Slab& slab) {
#pragma unroll
    for (int i = 0; i < count; i++) runs_[i] = reader_.trimmed(runs_[i], depthOf(i));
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

  __device__ int depthOf(int i) const { return depth_ + i * (reader_.alongDepth() ? pitch : 1); }

  int line_, step_, depth_;
  RunReader<__half, 8> reader_;
  Run<uint32_t> runs_[count];
};

}  // namespace smelt::libs::blas
