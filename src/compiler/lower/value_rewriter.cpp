#include "compiler/lower/value_rewriter.h"

#include <llvm/Transforms/Utils/Local.h>

#include "compiler/lower/ir_helpers.h"
#include "compiler/source_error.h"

namespace smelt::lower {
using namespace llvm;

Error ValueRewriter::run(Function& function) {
  removeUnreachableBlocks(function);
  const auto isAffected = [&](const Value* value) { return isRewritten(value->getType()); };
  SmallVector<Instruction*> replaced;
  for (Instruction* instruction : collectInOrder(function)) {
    if (!isAffected(instruction) && none_of(instruction->operands(), isAffected)) continue;
    const std::optional<Parts> parts = visit(*instruction);
    if (!parts) return errorAt(*instruction, "this operation is not supported on this type");
    if (isAffected(instruction)) {
      parts_[instruction] = *parts;
    } else if (!instruction->use_empty()) {
      instruction->replaceAllUsesWith(parts->front());
    }
    replaced.push_back(instruction);
  }
  for (Instruction* instruction : replaced) {
    if (auto* phi = dyn_cast<PHINode>(instruction)) connect(*phi);
  }
  eraseAll(replaced);
  return Error::success();
}

ValueRewriter::Parts ValueRewriter::partsOf(Value* value) {
  if (!isRewritten(value->getType())) return {value};
  if (isa<UndefValue>(value)) return splitConstant(Constant::getNullValue(value->getType()));
  if (auto* constant = dyn_cast<Constant>(value)) return splitConstant(constant);
  return parts_.at(value);
}

std::optional<ValueRewriter::Parts> ValueRewriter::visit(Instruction& instruction) {
  IRBuilder<> builder(&instruction);
  Parts parts;
  auto* select = dyn_cast<SelectInst>(&instruction);
  if (isa<PHINode>(instruction)) {
    for (const Value* zero : splitConstant(Constant::getNullValue(instruction.getType()))) {
      parts.push_back(builder.CreatePHI(zero->getType(), 0, instruction.getName()));
    }
  } else if (isa<FreezeInst>(instruction)) {
    for (Value* part : partsOf(instruction.getOperand(0))) {
      parts.push_back(builder.CreateFreeze(part));
    }
  } else if (select != nullptr && !isRewritten(select->getCondition()->getType())) {
    for (auto [yes, no] : zip(partsOf(select->getTrueValue()), partsOf(select->getFalseValue()))) {
      parts.push_back(builder.CreateSelect(select->getCondition(), yes, no));
    }
  } else {
    return rewrite(builder, instruction);
  }
  return parts;
}

void ValueRewriter::connect(PHINode& phi) {
  for (const Use& input : phi.incoming_values()) {
    for (auto [part, value] : zip(partsOf(&phi), partsOf(input))) {
      cast<PHINode>(part)->addIncoming(value, phi.getIncomingBlock(input));
    }
  }
}

}  // namespace smelt::lower
