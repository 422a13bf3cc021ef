#include "neighbour_list.cuh"

#include "block.cuh"
#include "physics.h"

namespace {

constexpr int reach = NeighbourList::reach;
constexpr unsigned runLength = 32;
/// Two for each row of cells in reach. At rest density, a row holds 26 particles on average.
constexpr unsigned maxRuns = 2 * (2 * reach + 1) * (2 * reach + 1);

/// The distance along one axis from a coordinate to a cell, in cell widths.
__device__ float gap(float at, int cell) { return fmaxf(fabsf(at - (cell + 0.5F)) - 0.5F, 0.0F); }

__device__ unsigned nearAmong(const Place* __restrict__ candidates, unsigned count, Place self,
                              float radiusSquared) {
  unsigned members = 0;
  for (unsigned bit = 0; bit < count; ++bit) {
    const Place other = candidates[bit];
    const Vec3 offset = self.position - other.position;
    const float distanceSquared = dot(offset, offset);
    const bool near = distanceSquared < radiusSquared && distanceSquared > 0;
    const bool wet = self.kind == Kind::Fluid || other.kind != Kind::Wall;
    members |= static_cast<unsigned>(near && wet) << bit;
  }
  return members;
}

__global__ void findNeighbours(const Place* __restrict__ places, unsigned count, Grid grid,
                               const unsigned* __restrict__ cellStarts, float radiusSquared,
                               NeighbourView list, unsigned* overflows) {
  const unsigned i = threadIndex();
  if (i >= count) return;
  const Place self = places[i];
  if (!isOwned(self.kind)) {
    list.runCounts[i] = 0;
    return;
  }
  const Vec3 at = grid.locate(self.position);
  const int ownY = static_cast<int>(at.y);
  const int ownZ = static_cast<int>(at.z);

  unsigned runCount = 0;
  for (int z = max(ownZ - reach, 0); z <= min(ownZ + reach, grid.cells.z - 1); ++z) {
    for (int y = max(ownY - reach, 0); y <= min(ownY + reach, grid.cells.y - 1); ++y) {
      // Search only the cells of this row that the sphere around the particle touches.
      const float halfChordSquared = reach * reach - square(gap(at.y, y)) - square(gap(at.z, z));
      if (halfChordSquared <= 0) continue;
      const float halfChord = sqrtf(halfChordSquared);
      const int lowX = max(static_cast<int>(at.x - halfChord), 0);
      const int highX = min(static_cast<int>(at.x + halfChord), grid.cells.x - 1);
      const unsigned begin = cellStarts[grid.index(lowX, y, z)];
      const unsigned end = cellStarts[grid.index(highX, y, z) + 1];

      for (unsigned first = begin; first < end; first += runLength) {
        const unsigned members =
            nearAmong(places + first, min(end - first, runLength), self, radiusSquared);
        if (members == 0) continue;
        if (runCount < maxRuns) list.run(i, runCount) = {first, members};
        ++runCount;
      }
    }
  }
  if (runCount > maxRuns) atomicAdd(overflows, 1U);
  list.runCounts[i] = min(runCount, maxRuns);
}

}  // namespace

NeighbourList::NeighbourList(unsigned particleCount)
    : runs_(size_t{maxRuns} * threadsPerBlock * blocksFor(particleCount)),
      runCounts_(particleCount),
      overflows_(1) {}

void NeighbourList::build(ParticleView particles, const CellList& cells) {
  const float radiusSquared = square(reach / cells.grid().cellsPerMetre);
  findNeighbours<<<blocksFor(particles.count), threadsPerBlock>>>(
      particles.places, particles.count, cells.grid(), cells.starts(), radiusSquared, view(),
      overflows_.data());
}

NeighbourView NeighbourList::view() const {
  return {runs_.data(), runCounts_.data(), static_cast<unsigned>(runs_.size() / maxRuns)};
}

void NeighbourList::checkRoom() const {
  if (overflows_.download().front() != 0) {
    throw std::runtime_error("particles have crowded together beyond a neighbour list's room");
  }
}
