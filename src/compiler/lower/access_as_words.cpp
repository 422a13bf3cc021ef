#include "compiler/lower/access_as_words.h"

#include "compiler/lower/ir_helpers.h"
#include "compiler/lower/memory.h"

namespace smelt::lower {
using namespace llvm;
namespace {

Type* aliasingType(Type* type) {
  const unsigned bits = type->getScalarSizeInBits();
  if (type->isVectorTy() || bits == 8) return type;
  if (bits == 32) return Type::getInt32Ty(type->getContext());
  return FixedVectorType::get(Type::getIntNTy(type->getContext(), bits / 2), 2);
}

/// Shifts are done in at least 32 bits, as widenNarrowArithmetic has left all others.
Type* arithmeticType(Type* type) {
  return Type::getIntNTy(type->getContext(), std::max(32U, type->getScalarSizeInBits()));
}

Value* pack(IRBuilder<>& builder, Value* value, Type* type) {
  Value* bits = asInteger(builder, value);
  if (!type->isVectorTy()) return bits;
  bits = builder.CreateZExt(bits, arithmeticType(value->getType()));
  Value* pair = PoisonValue::get(type);
  for (const uint64_t lane : {0, 1}) {
    Value* half =
        extractBits(builder, bits, lane * type->getScalarSizeInBits(), type->getScalarType());
    // Inserted by hand, since the structured IR has no constant vectors.
    pair = builder.Insert(InsertElementInst::Create(pair, half, builder.getInt64(lane)));
  }
  return pair;
}

Value* unpack(IRBuilder<>& builder, Value* packed, Type* type) {
  if (!packed->getType()->isVectorTy()) return reinterpret(builder, packed, type);
  Value* low = builder.CreateExtractElement(packed, uint64_t{0});
  Value* high = builder.CreateExtractElement(packed, 1);
  return extractBits(builder, joinBits(builder, {low, high}, arithmeticType(type)), 0, type);
}

void retype(Instruction& access, Type* type) {
  IRBuilder<> builder(&access);
  if (auto* store = dyn_cast<StoreInst>(&access))
    return store->setOperand(0, pack(builder, store->getValueOperand(), type));
  LoadInst* load = builder.CreateAlignedLoad(type, getLoadStorePointerOperand(&access),
                                             getLoadStoreAlignment(&access));
  copyAccessKind(*load, access);
  replace(access, unpack(builder, load, access.getType()));
}

}  // namespace

void accessAsWords(Function& function, Context& context) {
  if (!context.target.includesMoltenVk) return;
  for (Instruction* access : collectAccesses(function)) {
    if (!isa<LoadInst, StoreInst>(access) || Address::of(*access).space() != Space::Global)
      continue;
    Type* type = aliasingType(accessedType(*access));
    if (type != accessedType(*access)) retype(*access, type);
  }
}

}  // namespace smelt::lower
