// For each particle, the particles near enough to act on it.
#pragma once

#include "cell_list.cuh"

/// Sorted by cell, neighbours come in clusters, so a list stores bit masks instead of indices:
/// about 25 runs stand for about 170 neighbours.
struct alignas(8) NeighbourRun {
  unsigned first;
  unsigned members;  ///< Bit b stands for particle first + b. Never zero.
};

/// What kernels take.
struct NeighbourView {
  NeighbourRun* runs;
  unsigned* runCounts;
  unsigned stride;

  /// Adjacent particles' lists are interleaved, so that a warp reads adjacent memory.
  __device__ NeighbourRun& run(unsigned particle, unsigned index) const {
    return runs[size_t{index} * stride + particle];
  }

  /// One flat loop keeps a warp's lanes busy together, however their runs differ in length.
  template <typename Visit>
  __device__ void forEach(unsigned particle, Visit visit) const {
    const unsigned runCount = runCounts[particle];
    NeighbourRun current = {0, 0};
    for (unsigned next = 0; current.members != 0 || next < runCount;) {
      if (current.members == 0) current = run(particle, next++);
      visit(current.first + __ffs(current.members) - 1);
      current.members &= current.members - 1;
    }
  }
};

class NeighbourList {
 public:
  /// Neighbours lie within this many cell widths of each other.
  static constexpr int reach = 2;

  explicit NeighbourList(unsigned particleCount);

  /// `particles` are in the order of `cells`. Pairs of wall particles are left out.
  void build(ParticleView particles, const CellList& cells);

  NeighbourView view() const;

  /// Waits for the device, and throws if any list so far has lacked room.
  void checkRoom() const;

 private:
  DeviceArray<NeighbourRun> runs_;
  DeviceArray<unsigned> runCounts_;
  DeviceArray<unsigned> overflows_;
};
