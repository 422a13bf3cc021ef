#include "compiler/lower/index_arrays.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/KnownBits.h>

#include "compiler/lower/ir_helpers.h"
#include "compiler/lower/memory.h"

namespace smelt::lower {
using namespace llvm;
namespace {

constexpr StringLiteral wrapMark = "smelt.wraps";

/// Divides offsets that are multiples of a power of two, by undoing their scaling where it shows.
class Divider {
 public:
  Value* divide(Value* offset, unsigned shift) {
    if (shift == 0) return offset;
    auto* instruction = dyn_cast<Instruction>(offset);
    if (instruction == nullptr && isa<Constant>(offset)) {
      return IRBuilder<>(offset->getContext()).CreateAShr(offset, shift);
    }
    if (Value* known = quotients_.lookup({offset, shift})) return known;
    Value* quotient = compute(*instruction, shift);
    quotients_[{offset, shift}] = quotient;
    return quotient;
  }

 private:
  Value* compute(Instruction& offset, unsigned shift) {
    using namespace PatternMatch;
    BasicBlock* block = offset.getParent();
    IRBuilder<> builder(block, isa<PHINode>(offset) ? block->getFirstInsertionPt()
                                                    : std::next(offset.getIterator()));
    if (offset.hasMetadata(wrapMark)) return builder.CreateAShr(&offset, shift);
    const auto isMultiple = [&](const Value* term) {
      return computeKnownBits(term, offset.getDataLayout()).countMinTrailingZeros() >= shift;
    };
    Value* left = nullptr;
    Value* right = nullptr;
    const APInt* constant = nullptr;
    if (match(&offset, m_AddLike(m_Value(left), m_Value(right))) &&
        (isMultiple(right) || isMultiple(left))) {
      Value* first = divide(left, shift);
      return builder.CreateAdd(first, divide(right, shift));
    }
    if (match(&offset, m_Shl(m_Value(left), m_APInt(constant))) && constant->uge(shift)) {
      return *constant == shift ? left : builder.CreateShl(left, *constant - shift);
    }
    if (match(&offset, m_Mul(m_Value(left), m_APInt(constant))) &&
        constant->countr_zero() >= shift) {
      return builder.CreateMul(left, builder.getInt(constant->ashr(shift)));
    }
    return builder.CreateAShr(&offset, shift);
  }

  DenseMap<std::pair<Value*, unsigned>, Value*> quotients_;
};

}  // namespace

void keepWrappingProducts(Value& offset) {
  using namespace PatternMatch;
  SmallSetVector<Value*, 8> terms;
  terms.insert(&offset);
  for (size_t i = 0; i < terms.size(); ++i) {
    auto* term = dyn_cast<BinaryOperator>(terms[i]);
    if (term == nullptr) continue;
    if (match(term, m_AddLike(m_Value(), m_Value()))) {
      terms.insert_range(term->operand_values());
    } else if (isa<OverflowingBinaryOperator>(term) && !term->hasNoSignedWrap()) {
      term->setMetadata(wrapMark, MDNode::get(term->getContext(), {}));
    }
  }
}

void indexArrays(Function& function, Context& context) {
  Divider divider;
  for (Instruction* access : collectAccesses(function)) {
    Address address = Address::of(*access);
    if (address.space() == Space::Global || address.space() == Space::Argument) {
      redirect(*access, address);
      continue;
    }
    const uint64_t bytes = accessedBytes(*access);
    address.offset = divider.divide(address.offset, Log2_64(bytes));
    redirect(*access, address, accessedType(*access));
    if (auto* local = dyn_cast<AllocaInst>(address.array)) {
      const uint64_t count = std::max<uint64_t>(divideCeil(localBytes(*local), bytes), 1);
      local->setAllocatedType(ArrayType::get(accessedType(*access), count));
      local->setOperand(0, ConstantInt::get(local->getArraySize()->getType(), 1));
    }
  }
}

}  // namespace smelt::lower
