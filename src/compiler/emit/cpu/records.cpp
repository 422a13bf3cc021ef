#include "compiler/emit/cpu/records.h"

#include <llvm/Analysis/VectorUtils.h>

namespace smelt::cpu {
namespace {

using namespace llvm;
using Rows = SmallVector<Value*, 4>;

/// Transposes each square that the rows make side by side, with the shuffles that processors have.
Rows transposeSquares(Lanes& lanes, Rows rows) {
  const unsigned size = rows.size();
  const auto zipHalves = [&](unsigned row, unsigned first) {
    SmallVector<int> picks;
    for (unsigned i = 0; i < lanes.width; ++i) {
      picks.push_back((i / size * size) + first + (i % size / 2) + (i % 2 * lanes.width));
    }
    return lanes.builder.CreateShuffleVector(rows[row], rows[row + (size / 2)], picks);
  };
  for (unsigned round = 1; round < size; round *= 2) {
    Rows next;
    for (unsigned row = 0; row < size / 2; ++row)
      next.append({zipHalves(row, 0), zipHalves(row, size / 2)});
    rows = next;
  }
  return rows;
}

}  // namespace

Value* loadRecords(Lanes& lanes, LanePointer pointerOf, Type* field, unsigned count) {
  IRBuilder<>& builder = lanes.builder;
  Rows rows;
  for (unsigned row = 0; row < count; ++row) {
    SmallVector<Value*> records;
    for (unsigned lane = row; lane < lanes.width; lane += count) {
      records.push_back(
          builder.CreateAlignedLoad(FixedVectorType::get(field, count), pointerOf(lane), Align()));
    }
    rows.push_back(concatenateVectors(builder, records));
  }
  return lanes.pack(transposeSquares(lanes, rows));
}

void storeRecords(Lanes& lanes, LanePointer pointerOf, Value* fields) {
  IRBuilder<>& builder = lanes.builder;
  const unsigned count = fields->getType()->getArrayNumElements();
  Rows rows;
  for (unsigned i = 0; i < count; ++i) rows.push_back(builder.CreateExtractValue(fields, i));
  rows = transposeSquares(lanes, rows);
  for (unsigned lane = 0; lane < lanes.width; ++lane) {
    Value* record = builder.CreateShuffleVector(
        rows[lane % count], createSequentialMask(lane / count * count, count, 0));
    builder.CreateAlignedStore(record, pointerOf(lane), Align());
  }
}

}  // namespace smelt::cpu
