#include "compiler/emit/cpu/records.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/Module.h>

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

/// Sends inactive lanes to `harmless`, which spares a branch for each.
Value* divert(Lanes& lanes, Value* pointers, Value* harmless) {
  return lanes.builder.CreateSelect(lanes.mask(), pointers, lanes.broadcast(harmless));
}

/// Stray bits would often read as subnormal floats, on which some processors are very slow.
Value* zeroRecord(IRBuilder<>& builder) {
  auto* type = ArrayType::get(builder.getInt64Ty(), 2);
  GlobalVariable* record =
      builder.GetInsertBlock()->getModule()->getOrInsertGlobal("zero.record", type);
  record->setInitializer(Constant::getNullValue(type));
  record->setConstant(true);
  record->setLinkage(GlobalValue::PrivateLinkage);
  return record;
}

}  // namespace

Value* loadRecords(Lanes& lanes, Value* pointers, Type* field, unsigned count) {
  IRBuilder<>& builder = lanes.builder;
  pointers = divert(lanes, pointers, zeroRecord(builder));
  Rows rows;
  for (unsigned row = 0; row < count; ++row) {
    SmallVector<Value*> records;
    for (uint64_t lane = row; lane < lanes.width; lane += count) {
      records.push_back(builder.CreateAlignedLoad(FixedVectorType::get(field, count),
                                                  builder.CreateExtractElement(pointers, lane),
                                                  Align()));
    }
    rows.push_back(builder.CreateFreeze(concatenateVectors(builder, records)));
  }
  return lanes.pack(transposeSquares(lanes, rows));
}

void storeRecords(Lanes& lanes, Value* pointers, Value* fields) {
  IRBuilder<>& builder = lanes.builder;
  pointers = divert(lanes, pointers, lanes.spillSlot(0));
  const unsigned count = fields->getType()->getArrayNumElements();
  Rows rows;
  for (unsigned i = 0; i < count; ++i)
    rows.push_back(lanes.broadcast(builder.CreateExtractValue(fields, i)));
  rows = transposeSquares(lanes, rows);
  for (unsigned lane = 0; lane < lanes.width; ++lane) {
    Value* record = builder.CreateShuffleVector(
        rows[lane % count], createSequentialMask(lane / count * count, count, 0));
    builder.CreateAlignedStore(record, builder.CreateExtractElement(pointers, lane), Align());
  }
}

}  // namespace smelt::cpu
