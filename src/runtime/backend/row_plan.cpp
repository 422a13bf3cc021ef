#include "runtime/backend/row_plan.h"

#include <algorithm>

#include "runtime/support/arithmetic.h"

namespace smelt::runtime {
namespace {

constexpr uint32_t widestUnit = 16;

/// Every device allows this many blocks in a dispatch.
constexpr uint64_t maxUnits = uint64_t{65535} * rowKernelThreads;

/// Covers the bytes from `start` to `end` of each row, which are whole units.
void planColumns(RowPlan& plan, const RowArguments& whole, uint32_t unitBytes, uint64_t start,
                 uint64_t end, uint64_t rowCount) {
  for (uint64_t column = start; column < end; column += maxUnits * unitBytes) {
    const uint64_t unitsPerRow = std::min(maxUnits, (end - column) / unitBytes);
    const uint64_t rowsAtOnce = maxUnits / unitsPerRow;
    for (uint64_t row = 0; row < rowCount; row += rowsAtOnce) {
      RowArguments part = whole;
      part.to += row * whole.toPitch + column;
      part.from += row * whole.fromPitch + column;
      part.unitsPerRow = unitsPerRow;
      part.units = unitsPerRow * std::min(rowsAtOnce, rowCount - row);
      plan.push_back({unitBytes, part});
    }
  }
}

void planRows(RowPlan& plan, const RowArguments& whole, Rows rows) {
  const uint64_t pitches = rows.count > 1 ? whole.toPitch | whole.fromPitch : 0;
  const uint32_t unitBytes = unitOf(whole.to | whole.from | pitches);
  const uint64_t body = rows.width / unitBytes * unitBytes;
  planColumns(plan, whole, unitBytes, 0, body, rows.count);
  planColumns(plan, whole, std::min(unitBytes, unitOf(rows.width)), body, rows.width, rows.count);
}

}  // namespace

Dimensions RowDispatch::blocks() const {
  return {static_cast<uint32_t>(divideRoundingUp(arguments.units, rowKernelThreads)), 1, 1};
}

uint32_t unitOf(uint64_t value) {
  if (value % widestUnit == 0) return widestUnit;
  return value % sizeof(uint32_t) == 0 ? sizeof(uint32_t) : 1;
}

RowPlan planCopy(Region to, Region from, Rows rows) {
  RowPlan plan;
  planRows(plan, {to.address(), from.address(), to.pitch, from.pitch}, rows);
  return plan;
}

RowPlan planFill(Region to, uint8_t value, Rows rows) {
  RowPlan plan;
  RowArguments whole{.to = to.address(), .toPitch = to.pitch, .pattern = value * 0x01010101U};
  const uint64_t head = std::min(rows.width, roundUp(whole.to, widestUnit) - whole.to);
  planRows(plan, whole, {head, rows.count});
  whole.to += head;
  planRows(plan, whole, {rows.width - head, rows.count});
  return plan;
}

}  // namespace smelt::runtime
