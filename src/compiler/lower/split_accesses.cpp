#include "compiler/lower/split_accesses.h"

#include "compiler/lower/ir_helpers.h"
#include "compiler/lower/memory.h"
#include "compiler/source_error.h"

namespace smelt::lower {
using namespace llvm;
namespace {

bool isPlainAccess(Type* type, Align alignment, const DataLayout& layout) {
  return (type->isPointerTy() || (isMachineScalar(type) && !type->isIntegerTy(1))) &&
         alignment.value() >= layout.getTypeStoreSize(type);
}

class AccessSplitter {
 public:
  explicit AccessSplitter(Instruction& access)
      : access_(access), builder_(&access), layout_(access.getDataLayout()) {}

  void run() {
    if (auto* store = dyn_cast<StoreInst>(&access_)) {
      write(store->getValueOperand(), 0);
      store->eraseFromParent();
    } else {
      replace(access_, read(access_.getType(), 0));
    }
  }

 private:
  Value* read(Type* type, uint64_t offset) {
    if (hasElements(type)) {
      Value* whole = PoisonValue::get(type);
      for (unsigned i = 0; i < elementCount(type); ++i) {
        Value* element = read(elementType(type, i), offset + elementOffset(type, i));
        whole = type->isVectorTy() ? builder_.CreateInsertElement(whole, element, i)
                                   : builder_.CreateInsertValue(whole, element, i);
      }
      return whole;
    }
    SmallVector<Value*> pieces;
    for (const auto& [pieceType, start] : piecesOf(type, offset)) {
      LoadInst* piece = builder_.CreateAlignedLoad(pieceType, at(start), alignmentAt(start));
      copyAccessKind(*piece, access_);
      pieces.push_back(piece);
    }
    return pieces.front()->getType() == type ? pieces.front() : joinBits(builder_, pieces, type);
  }

  void write(Value* value, uint64_t offset) {
    Type* type = value->getType();
    if (hasElements(type)) {
      for (unsigned i = 0; i < elementCount(type); ++i) {
        write(type->isVectorTy() ? builder_.CreateExtractElement(value, i)
                                 : builder_.CreateExtractValue(value, i),
              offset + elementOffset(type, i));
      }
      return;
    }
    for (const auto& [pieceType, start] : piecesOf(type, offset)) {
      Value* piece = pieceType == type ? value
                                       : extractBits(builder_, asInteger(builder_, value),
                                                     (start - offset) * 8, pieceType);
      copyAccessKind(*builder_.CreateAlignedStore(piece, at(start), alignmentAt(start)), access_);
    }
  }

  SmallVector<std::pair<Type*, uint64_t>> piecesOf(Type* type, uint64_t offset) {
    const uint64_t end = offset + layout_.getTypeStoreSize(type);
    if (isPlainAccess(type, alignmentAt(offset), layout_)) return {{type, offset}};
    SmallVector<std::pair<Type*, uint64_t>> pieces;
    while (offset < end) {
      const uint64_t size = std::min<uint64_t>(
          {bit_floor(end - offset), alignmentAt(offset).value(), sizeof(uint64_t)});
      pieces.emplace_back(builder_.getIntNTy(size * 8), offset);
      offset += size;
    }
    return pieces;
  }

  /// A vector of bits is packed, and goes as one integer.
  static bool hasElements(Type* type) {
    return type->isAggregateType() || (type->isVectorTy() && type->getScalarSizeInBits() % 8 == 0);
  }

  static unsigned elementCount(Type* type) {
    if (auto* vector = dyn_cast<FixedVectorType>(type)) return vector->getNumElements();
    return type->isArrayTy() ? type->getArrayNumElements() : type->getStructNumElements();
  }

  static Type* elementType(Type* type, unsigned index) {
    return GetElementPtrInst::getTypeAtIndex(type, index);
  }

  uint64_t elementOffset(Type* type, unsigned index) const {
    if (auto* record = dyn_cast<StructType>(type)) {
      return layout_.getStructLayout(record)->getElementOffset(index);
    }
    Type* element = elementType(type, index);
    return index * (type->isArrayTy() ? layout_.getTypeAllocSize(element)
                                      : layout_.getTypeStoreSize(element));
  }

  Value* at(uint64_t offset) {
    Value* start = getLoadStorePointerOperand(&access_);
    return offset == 0 ? start : builder_.CreatePtrAdd(start, builder_.getInt64(offset));
  }

  [[nodiscard]] Align alignmentAt(uint64_t offset) const {
    return commonAlignment(getLoadStoreAlignment(&access_), offset);
  }

  Instruction& access_;
  IRBuilder<> builder_;
  const DataLayout& layout_;
};

/// The type that `access` moves, in its operands and result, becomes an integer.
void exchangeIntegers(Instruction& access) {
  IRBuilder<> builder(&access);
  Type* type = accessedType(access);
  Instruction* exchange = access.clone();
  for (Use& operand : drop_begin(exchange->operands())) operand.set(asInteger(builder, operand));
  Type* integer = accessedType(*exchange);
  const bool compares = isa<AtomicCmpXchgInst>(access);
  exchange->mutateType(compares ? StructType::get(integer, builder.getInt1Ty()) : integer);
  builder.Insert(exchange);
  if (!compares) return replace(access, reinterpret(builder, exchange, type));
  Value* old = reinterpret(builder, builder.CreateExtractValue(exchange, 0), type);
  Value* result = builder.CreateInsertValue(PoisonValue::get(access.getType()), old, 0);
  replace(access, builder.CreateInsertValue(result, builder.CreateExtractValue(exchange, 1), 1));
}

bool isExchange(const Instruction& access) {
  const auto* update = dyn_cast<AtomicRMWInst>(&access);
  return isa<AtomicCmpXchgInst>(access) ||
         (update != nullptr && update->getOperation() == AtomicRMWInst::Xchg);
}

}  // namespace

Error splitAccesses(Function& function, Context& context) {
  const DataLayout& layout = function.getDataLayout();
  for (Instruction* access : collectAccesses(function)) {
    Type* type = accessedType(*access);
    if (access->isAtomic() && (accessedBytes(*access) > sizeof(uint64_t) || type->isVectorTy())) {
      return errorAt(*access, "an atomic operation on this type is not supported");
    }
    if (isExchange(*access) && !type->isIntegerTy()) {
      exchangeIntegers(*access);
    } else if (isa<LoadInst, StoreInst>(access) &&
               !isPlainAccess(type, getLoadStoreAlignment(access), layout)) {
      AccessSplitter(*access).run();
    }
  }
  return Error::success();
}

}  // namespace smelt::lower
