// Sorts particles into the cells of a uniform grid.
#pragma once

#include "device_particles.cuh"
#include "radix_sort.cuh"
#include "scan.cuh"

/// Cells are numbered with x fastest, so the particles of a row of cells are consecutive.
struct Grid {
  Vec3 origin;
  float cellsPerMetre;
  int3 cells;

  Grid(Box domain, float cellSize);

  /// A position in units of cells.
  __device__ Vec3 locate(Vec3 position) const { return cellsPerMetre * (position - origin); }

  __device__ unsigned index(int x, int y, int z) const { return (z * cells.y + y) * cells.x + x; }

  /// Also the index of an extra cell, which collects the removed particles.
  __host__ __device__ unsigned cellCount() const { return cells.x * cells.y * cells.z; }
};

class CellList {
 public:
  CellList(Grid grid, unsigned particleCount);

  /// Copies the particles to `sorted` in the order of their cells.
  void build(ParticleView particles, ParticleView sorted);

  const Grid& grid() const { return grid_; }

  /// Cell c holds the sorted particles from starts()[c] up to starts()[c + 1].
  const unsigned* starts() const { return starts_.data(); }

 private:
  Grid grid_;
  RadixSort order_;
  Counts starts_;
};
