#include "libs/cublas/triangular.h"

#include <algorithm>

#include "libs/common/rounding.h"
#include "libs/common/status.h"
#include "libs/cublas/gemm.h"

namespace smelt::libs::blas {
namespace {

constexpr int substitutedRows = 64;

TriangularSystem partOf(TriangularSystem system, int first, int rows) {
  system.rows = rows;
  system.a.offset = blockAt(system.a, first, first).offset;
  system.b = blockAt(system.b, first, 0);
  return system;
}

}  // namespace

void solve(const TriangularSystem& system, cudaStream_t stream) {
  if (system.rows == 0 || system.columns == 0 || system.batches == 0) return;
  const Matrix& a = system.a;
  require(a.data != nullptr && system.b.data != nullptr);
  const bool isFull = std::max(a.below, a.above) == INT_MAX && a.rowPacking + a.columnPacking == 0;
  if (system.rows <= substitutedRows || !isFull) return substitute(system, stream);

  const int top = divideUp(system.rows / 2, substitutedRows) * substitutedRows;
  const bool isLower = a.above == 0;
  const int first = isLower ? 0 : top, firstRows = isLower ? top : system.rows - top;
  const int second = top - first, secondRows = system.rows - firstRows;
  const TriangularSystem solved = partOf(system, first, firstRows);
  const TriangularSystem rest = partOf(system, second, secondRows);
  solve(solved, stream);
  gemm({.rows = secondRows,
        .columns = system.columns,
        .depth = firstRows,
        .batches = system.batches,
        .a = blockAt(a, second, first),
        .b = solved.b,
        .alpha = constant(-1, a.type),
        .beta = constant(1, a.type),
        .c = rest.b,
        .d = rest.b},
       stream);
  solve(rest, stream);
}

}  // namespace smelt::libs::blas
