#include "cell_list.cuh"

#include "block.cuh"

namespace {

__global__ void hashCells(ParticleView particles, Grid grid, SortItem* __restrict__ items,
                          unsigned* __restrict__ cellSizes) {
  const unsigned i = threadIndex();
  if (i >= particles.count) return;
  const Place place = particles.places[i];
  unsigned cell = grid.cellCount();
  if (place.kind != Kind::Removed) {
    const Vec3 at = grid.locate(place.position);
    cell = grid.index(static_cast<int>(at.x), static_cast<int>(at.y), static_cast<int>(at.z));
    atomicAdd(&cellSizes[cell], 1U);
  }
  items[i] = {cell, i};
}

__global__ void reorder(ParticleView from, const SortItem* __restrict__ order, ParticleView to) {
  const unsigned i = threadIndex();
  if (i >= from.count) return;
  const unsigned source = order[i].value;
  const Place place = from.places[source];
  const Motion motion = from.motions[source];
  const Motion earlier = from.earlierMotions[source];
  to.places[i] = place;
  to.motions[i] = motion;
  to.earlierMotions[i] = earlier;
}

}  // namespace

Grid::Grid(Box domain, float cellSize) : origin(domain.low), cellsPerMetre(1 / cellSize) {
  // Half a cell to spare, so that no rounding carries a particle past the last one.
  const auto cover = [&](float length) { return static_cast<int>(length * cellsPerMetre + 1.5F); };
  cells = make_int3(cover(domain.size().x), cover(domain.size().y), cover(domain.size().z));
}

CellList::CellList(Grid grid, unsigned particleCount)
    : grid_(grid), order_(particleCount), starts_(grid.cellCount() + 1) {}

void CellList::build(ParticleView particles, ParticleView sorted) {
  const unsigned blocks = blocksFor(particles.count);
  starts_.clear();
  hashCells<<<blocks, threadsPerBlock>>>(particles, grid_, order_.items(), starts_.data());
  starts_.exclusiveScan();
  // A stable sort, where atomics would do, fixes the order of every sum and so repeats exactly.
  order_.sort(grid_.cellCount());
  reorder<<<blocks, threadsPerBlock>>>(particles, order_.items(), sorted);
}
