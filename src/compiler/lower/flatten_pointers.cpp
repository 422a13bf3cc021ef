#include "compiler/lower/flatten_pointers.h"

#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/lower/index_arrays.h"
#include "compiler/lower/ir_helpers.h"
#include "compiler/lower/pointer_spaces.h"
#include "compiler/lower/pool_locals.h"
#include "compiler/lower/primitives.h"
#include "compiler/source_error.h"
#include "image/launch_abi.h"

namespace smelt::lower {
using namespace llvm;
namespace {

constexpr unsigned tagShift = 56;

uint64_t tagOf(Space space) { return 0x40 + static_cast<uint64_t>(space); }

/// An address keeps its tag even when it points a little before its array.
uint64_t taggedBase(Space space) { return (tagOf(space) << tagShift) + (uint64_t{1} << 32); }

Value* addConstant(IRBuilder<>& builder, Type* type, Value* varying, int64_t constant) {
  Value* term = ConstantInt::get(type, APInt(64, constant).trunc(type->getIntegerBitWidth()));
  if (varying == nullptr) return term;
  return constant == 0 ? varying : builder.CreateAdd(varying, term);
}

/// Redoes simple index arithmetic in 32 bits, so that the 64-bit version can go.
Value* narrowIndex(IRBuilder<>& builder, Value* index, bool countsBytes) {
  using namespace PatternMatch;
  Value* inner = nullptr;
  const APInt* constant = nullptr;
  if (match(index, m_ZExtOrSExt(m_Value(inner))) && inner->getType()->isIntegerTy(32)) {
    if (countsBytes) keepWrappingProducts(*inner);
    return inner;
  }
  if (index->getType()->isIntegerTy(64)) {
    if (match(index, m_AddLike(m_Value(inner), m_APInt(constant)))) {
      return builder.CreateAdd(narrowIndex(builder, inner, countsBytes),
                               builder.getInt(constant->trunc(32)));
    }
    if (match(index, m_Mul(m_Value(inner), m_APInt(constant)))) {
      return builder.CreateMul(narrowIndex(builder, inner, false),
                               builder.getInt(constant->trunc(32)));
    }
    if (match(index, m_Shl(m_Value(inner), m_APInt(constant))) && constant->ult(32)) {
      return builder.CreateShl(narrowIndex(builder, inner, false), constant->getZExtValue());
    }
  }
  return builder.CreateSExtOrTrunc(index, builder.getInt32Ty());
}

Value* scale(IRBuilder<>& builder, Value* index, uint64_t stride) {
  if (stride == 1) return index;
  if (isPowerOf2_64(stride) && stride <= UINT32_MAX)
    return builder.CreateShl(index, Log2_64(stride));
  return builder.CreateMul(
      index, addConstant(builder, index->getType(), nullptr, static_cast<int64_t>(stride)));
}

class Flattener {
 public:
  explicit Flattener(Function& function)
      : function_(function), spaces_(function), builder_(function.getContext()) {}

  Error run() {
    SmallVector<Instruction*> replaced;
    for (Instruction* instruction : collectInOrder(function_)) {
      if (!involvesPointers(*instruction) || isa<AllocaInst>(instruction)) continue;
      builder_.SetInsertPoint(instruction);
      Value* replacement = rewrite(*instruction);
      if (replacement == nullptr) {
        return errorAt(*instruction, "this operation on a pointer is not supported");
      }
      if (isa<Instruction>(replacement) && !replacement->hasName())
        replacement->takeName(instruction);
      integers_[instruction] = replacement;
      replaced.push_back(instruction);
    }
    for (Instruction* instruction : replaced) {
      if (auto* phi = dyn_cast<PHINode>(instruction)) connect(*phi);
    }
    // Users come before what they use, so that a replacement is never one that has been replaced.
    for (Instruction* instruction : reverse(replaced)) {
      if (!instruction->getType()->isPointerTy())
        instruction->replaceAllUsesWith(integers_[instruction]);
    }
    eraseAll(replaced);
    return Error::success();
  }

 private:
  static bool involvesPointers(const Instruction& instruction) {
    const auto* call = dyn_cast<CallInst>(&instruction);
    return instruction.getType()->isPointerTy() ||
           any_of(call != nullptr ? call->args() : instruction.operands(),
                  [](const Value* operand) { return operand->getType()->isPointerTy(); });
  }

  Value* rewrite(Instruction& instruction) {
    if (accessedPointer(instruction) != nullptr) return rewriteAccess(instruction);
    if (primitiveOf(instruction) == Primitive::IsInSpace)
      return testSpace(cast<CallInst>(instruction));
    const auto operand = [&](unsigned index) {
      return as(typeOf(&instruction), instruction.getOperand(index));
    };
    switch (instruction.getOpcode()) {
      case Instruction::GetElementPtr:
        return advance(operand(0), cast<GetElementPtrInst>(instruction));
      case Instruction::AddrSpaceCast:
        return operand(0);
      case Instruction::Freeze:
        return builder_.CreateFreeze(operand(0));
      case Instruction::PHI:
        return builder_.CreatePHI(typeOf(&instruction), instruction.getNumOperands());
      case Instruction::Select:
        return builder_.CreateSelect(instruction.getOperand(0), operand(1), operand(2));
      case Instruction::IntToPtr:
        return builder_.CreateZExtOrTrunc(instruction.getOperand(0), typeOf(&instruction));
      case Instruction::PtrToInt:
      case Instruction::PtrToAddr:
        return builder_.CreateZExtOrTrunc(wide(instruction.getOperand(0)), instruction.getType());
      case Instruction::ICmp:
        return compare(cast<ICmpInst>(instruction));
      default:
        return nullptr;
    }
  }

  Value* rewriteAccess(Instruction& access) {
    Value* pointer = accessedPointer(access)->get();
    Address address = {.array = arrayOf(pointer)};
    address.offset = address.array == nullptr ? wide(pointer) : as(builder_.getInt32Ty(), pointer);
    Instruction* copy = access.clone();
    accessedPointer(*copy)->set(address.pointer(builder_));
    if (!accessedType(access)->isPointerTy()) return builder_.Insert(copy);
    if (isa<StoreInst>(access)) {
      copy->setOperand(0, wide(access.getOperand(0)));
      return builder_.Insert(copy);
    }
    copy->mutateType(builder_.getInt64Ty());
    copy->dropUnknownNonDebugMetadata({LLVMContext::MD_invariant_load});
    return builder_.CreateTrunc(builder_.Insert(copy), typeOf(&access));
  }

  /// The constant term stays outermost, where hardware adds it for free and where it shows which
  /// accesses are neighbours.
  Value* advance(Value* base, GetElementPtrInst& step) {
    Type* type = base->getType();
    auto [varying, start] = splitConstantTerm(base);
    auto constant = static_cast<uint64_t>(start);
    const DataLayout& layout = function_.getDataLayout();
    for (auto level = gep_type_begin(step); level != gep_type_end(step); ++level) {
      Value* index = level.getOperand();
      if (StructType* record = level.getStructTypeOrNull()) {
        constant += layout.getStructLayout(record)->getElementOffset(
            cast<ConstantInt>(index)->getZExtValue());
        continue;
      }
      const uint64_t stride = level.getSequentialElementStride(layout);
      const auto [rest, term] =
          splitConstantTerm(type->isIntegerTy(32) ? narrowIndex(builder_, index, stride == 1)
                                                  : builder_.CreateSExtOrTrunc(index, type));
      constant += term * stride;
      if (rest == nullptr) continue;
      Value* distance = scale(builder_, rest, stride);
      varying = varying == nullptr ? distance : builder_.CreateAdd(varying, distance);
    }
    return addConstant(builder_, type, varying, static_cast<int64_t>(constant));
  }

  Value* compare(ICmpInst& test) {
    Value* left = test.getOperand(0);
    Value* right = test.getOperand(1);
    if (isOffset(left) && isOffset(right) && spaceOf(left) == spaceOf(right)) {
      return builder_.CreateICmp(test.getSignedPredicate(), integerOf(left), integerOf(right));
    }
    Value* first = wide(left);
    return builder_.CreateICmp(test.getPredicate(), first, wide(right));
  }

  Value* testSpace(CallInst& call) {
    Value* pointer = call.getArgOperand(0);
    const auto wanted = static_cast<Space>(constantOperand(call, 1));
    if (isOffset(pointer)) return builder_.getInt1(spaceOf(pointer) == wanted);
    Value* tag =
        builder_.CreateTrunc(builder_.CreateLShr(wide(pointer), tagShift), builder_.getInt32Ty());
    const auto hasTag = [&](Space space) {
      return builder_.CreateICmpEQ(tag, builder_.getInt32(tagOf(space)));
    };
    if (wanted != Space::Global) return hasTag(wanted);
    Value* isShared = hasTag(Space::Shared);
    return builder_.CreateNot(builder_.CreateOr(isShared, hasTag(Space::Local)));
  }

  void connect(PHINode& phi) {
    auto* flat = cast<PHINode>(integers_[&phi]);
    for (BasicBlock* source : phi.blocks()) {
      builder_.SetInsertPoint(source->getTerminator());
      const bool isRepeated = flat->getBasicBlockIndex(source) >= 0;
      flat->addIncoming(isRepeated ? flat->getIncomingValueForBlock(source)
                                   : as(flat->getType(), phi.getIncomingValueForBlock(source)),
                        source);
    }
  }

  Value* arrayOf(Value* pointer) {
    switch (spaceOf(pointer)) {
      case Space::Shared:
        return sharedMemory(*function_.getParent());
      case Space::Argument:
        return argumentBlock(*function_.getParent());
      case Space::Local:
        return localArrayOf(function_, pointer);
      default:
        return nullptr;
    }
  }

  Space spaceOf(const Value* pointer) const { return spaces_.of(pointer).back(); }

  bool isOffset(const Value* pointer) const {
    return spaces_.of(pointer).size() == 1 && spaceOf(pointer) != Space::Global &&
           !spaces_.mayBeNull(pointer);
  }

  Type* typeOf(const Value* pointer) { return builder_.getIntNTy(isOffset(pointer) ? 32 : 64); }

  /// What has no entry is the start of an array, or null.
  Value* integerOf(Value* pointer) {
    Value* integer = integers_.lookup(pointer);
    return integer != nullptr ? integer : ConstantInt::get(typeOf(pointer), 0);
  }

  Value* wide(Value* pointer) {
    if (!isOffset(pointer)) return integerOf(pointer);
    Value* base = spaceOf(pointer) == Space::Argument
                      ? loadArgument(builder_, builder_.getInt64Ty(),
                                     offsetof(image::LaunchHeader, arguments))
                      : builder_.getInt64(taggedBase(spaceOf(pointer)));
    return builder_.CreateAdd(builder_.CreateSExt(integerOf(pointer), builder_.getInt64Ty()), base);
  }

  Value* as(Type* type, Value* pointer) {
    if (isa<UndefValue>(pointer)) return UndefValue::get(type);
    return type->isIntegerTy(64) ? wide(pointer) : builder_.CreateTrunc(integerOf(pointer), type);
  }

  Function& function_;
  const PointerSpaces spaces_;
  IRBuilder<> builder_;
  DenseMap<Value*, Value*> integers_;
};

}  // namespace

Error flattenPointers(Function& function, Context& context) { return Flattener(function).run(); }

}  // namespace smelt::lower
