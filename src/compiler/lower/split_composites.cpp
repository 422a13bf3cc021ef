#include "compiler/lower/split_composites.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

#include "compiler/lower/ir_helpers.h"
#include "compiler/lower/primitives.h"
#include "compiler/lower/value_rewriter.h"

namespace smelt::lower {
using namespace llvm;
namespace {

unsigned scalarCount(Type* type) {
  if (auto* vector = dyn_cast<FixedVectorType>(type)) return vector->getNumElements();
  if (type->isArrayTy())
    return type->getArrayNumElements() * scalarCount(type->getArrayElementType());
  if (!type->isStructTy()) return 1;
  unsigned count = 0;
  for (Type* member : type->subtypes()) count += scalarCount(member);
  return count;
}

/// How many scalars precede the member that `path` names.
unsigned scalarsBefore(Type* type, ArrayRef<unsigned> path) {
  unsigned count = 0;
  for (const unsigned index : path) {
    for (unsigned i = 0; i < index; ++i)
      count += scalarCount(ExtractValueInst::getIndexedType(type, i));
    type = ExtractValueInst::getIndexedType(type, index);
  }
  return count;
}

class CompositeSplitter : public ValueRewriter {
 protected:
  [[nodiscard]] bool isRewritten(Type* type) const override {
    return type->isAggregateType() || type->isVectorTy();
  }

  Parts splitConstant(Constant* constant) override {
    Parts parts;
    for (unsigned i = 0; Constant* element = constant->getAggregateElement(i); ++i) {
      parts.append(partsOf(element));
    }
    return parts;
  }

  std::optional<Parts> rewrite(IRBuilder<>& builder, Instruction& instruction) override {
    if (auto* extract = dyn_cast<ExtractValueInst>(&instruction)) return extractMember(*extract);
    if (auto* insert = dyn_cast<InsertValueInst>(&instruction)) return insertMember(*insert);
    if (auto* mix = dyn_cast<ShuffleVectorInst>(&instruction)) return shuffle(*mix);
    if (isa<ExtractElementInst>(instruction)) return extractElement(builder, instruction);
    if (isa<InsertElementInst>(instruction)) return insertElement(builder, instruction);
    if (isa<BitCastInst>(instruction)) return regroupBits(builder, instruction);
    if (isa<AtomicCmpXchgInst>(instruction)) {
      Value* old = builder.CreateExtractValue(builder.Insert(instruction.clone()), 0);
      return Parts{old, builder.CreateICmpEQ(old, instruction.getOperand(1))};
    }
    if (primitiveOf(instruction)) return takeApart(builder, builder.Insert(instruction.clone()));
    auto* call = dyn_cast<IntrinsicInst>(&instruction);
    if (call != nullptr && call->getCalledFunction()->getName().starts_with("llvm.vector.reduce")) {
      return reduce(builder, *call);
    }
    if (!instruction.getType()->isVectorTy() || (isa<CallInst>(instruction) && call == nullptr)) {
      return std::nullopt;
    }
    Parts parts;
    for (unsigned i = 0; i < scalarCount(instruction.getType()); ++i) {
      parts.push_back(computeElement(builder, instruction, i));
    }
    return parts;
  }

 private:
  static Parts takeApart(IRBuilder<>& builder, Value* vector) {
    Parts parts;
    for (unsigned i = 0; i < scalarCount(vector->getType()); ++i)
      parts.push_back(builder.CreateExtractElement(vector, i));
    return parts;
  }

  Parts extractMember(ExtractValueInst& extract) {
    Value* whole = extract.getAggregateOperand();
    const Parts parts = partsOf(whole);
    return Parts(ArrayRef(parts).slice(scalarsBefore(whole->getType(), extract.getIndices()),
                                       scalarCount(extract.getType())));
  }

  Parts insertMember(InsertValueInst& insert) {
    Parts parts = partsOf(insert.getAggregateOperand());
    copy(partsOf(insert.getInsertedValueOperand()),
         parts.begin() + scalarsBefore(insert.getType(), insert.getIndices()));
    return parts;
  }

  Parts shuffle(ShuffleVectorInst& mix) {
    Parts sources = partsOf(mix.getOperand(0));
    sources.append(partsOf(mix.getOperand(1)));
    Parts parts;
    for (const int index : mix.getShuffleMask()) parts.push_back(sources[std::max(index, 0)]);
    return parts;
  }

  static Value* choose(IRBuilder<>& builder, Value* index, uint64_t position, Value* yes,
                       Value* no) {
    if (auto* known = dyn_cast<ConstantInt>(index)) return known->equalsInt(position) ? yes : no;
    Value* matches = builder.CreateICmpEQ(index, ConstantInt::get(index->getType(), position));
    return builder.CreateSelect(matches, yes, no);
  }

  Parts extractElement(IRBuilder<>& builder, Instruction& extract) {
    const Parts parts = partsOf(extract.getOperand(0));
    Value* chosen = parts.front();
    for (size_t i = 1; i < parts.size(); ++i) {
      chosen = choose(builder, extract.getOperand(1), i, parts[i], chosen);
    }
    return {chosen};
  }

  Parts insertElement(IRBuilder<>& builder, Instruction& insert) {
    Parts parts = partsOf(insert.getOperand(0));
    for (size_t i = 0; i < parts.size(); ++i) {
      parts[i] = choose(builder, insert.getOperand(2), i, insert.getOperand(1), parts[i]);
    }
    return parts;
  }

  Parts regroupBits(IRBuilder<>& builder, Instruction& cast) {
    const Parts sources = partsOf(cast.getOperand(0));
    Type* element = cast.getType()->getScalarType();
    const unsigned from = sources.front()->getType()->getScalarSizeInBits();
    const unsigned to = element->getScalarSizeInBits();
    Parts parts;
    for (unsigned bit = 0; bit < from * sources.size(); bit += to) {
      const auto covering =
          ArrayRef(sources).slice(bit / from, divideCeil((bit % from) + to, from));
      Value* bits = joinBits(builder, covering, builder.getIntNTy(covering.size() * from));
      parts.push_back(extractBits(builder, bits, bit % from, element));
    }
    return parts;
  }

  Parts reduce(IRBuilder<>& builder, IntrinsicInst& call) {
    Parts inputs;
    for (Value* argument : call.args()) inputs.append(partsOf(argument));
    const unsigned opcode = getArithmeticReductionInstruction(call.getIntrinsicID());
    Value* total = inputs.front();
    for (Value* next : drop_begin(inputs)) {
      total = Instruction::isBinaryOp(opcode)
                  ? builder.CreateBinOp(static_cast<Instruction::BinaryOps>(opcode), total, next)
                  : builder.CreateBinaryIntrinsic(
                        getMinMaxReductionIntrinsicOp(call.getIntrinsicID()), total, next);
    }
    return {total};
  }

  Value* computeElement(IRBuilder<>& builder, Instruction& instruction, unsigned index) {
    const auto elementOf = [&](Value* operand) {
      return operand->getType()->isVectorTy() ? partsOf(operand)[index] : operand;
    };
    Type* type = instruction.getType()->getScalarType();
    if (auto* call = dyn_cast<IntrinsicInst>(&instruction)) {
      return builder.CreateIntrinsic(type, call->getIntrinsicID(),
                                     map_to_vector(call->args(), elementOf));
    }
    Instruction* scalar = instruction.clone();
    scalar->mutateType(type);
    for (Use& operand : scalar->operands()) operand.set(elementOf(operand));
    return builder.Insert(scalar);
  }
};

}  // namespace

Error splitComposites(Function& function, Context& context) {
  return CompositeSplitter().run(function);
}

}  // namespace smelt::lower
