#include "compiler/lower/approximate_doubles.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Local.h>

#include "compiler/llvm_passes.h"
#include "compiler/lower/defer_double_math.h"
#include "compiler/lower/ir_helpers.h"
#include "compiler/lower/link_library.h"
#include "compiler/lower/map_nvvm.h"
#include "compiler/lower/narrow_format.h"
#include "compiler/lower/prepare_inlining.h"

namespace smelt::lower {
using namespace llvm;
namespace {

using Values = SmallPtrSet<Value*, 32>;

Intrinsic::ID intrinsicOf(const Value* value) {
  const auto* call = dyn_cast<IntrinsicInst>(value);
  return call != nullptr ? call->getIntrinsicID() : Intrinsic::not_intrinsic;
}

bool isUsersArithmetic(const Instruction& instruction) {
  if (!instruction.getType()->isDoubleTy()) return false;
  if (!deferredFunctionOf(instruction).empty()) return true;
  const bool rounds = isa<BinaryOperator>(instruction) ||
                      is_contained({Intrinsic::fma, Intrinsic::fmuladd, Intrinsic::sqrt},
                                   intrinsicOf(&instruction));
  return rounds && instruction.hasAllowContract();
}

/// Whether `value` is always one of its operands, but for the sign.
bool passesOn(const Value* value) {
  return value->getType()->isDoubleTy() &&
         (isa<PHINode, SelectInst, FreezeInst, UnaryOperator>(value) ||
          is_contained({Intrinsic::fabs, Intrinsic::minnum, Intrinsic::maxnum},
                       intrinsicOf(value)));
}

void addWhatPassesOn(Values& values) {
  SmallVector<Value*> pending(values.begin(), values.end());
  while (!pending.empty()) {
    for (User* user : pending.pop_back_val()->users()) {
      if (passesOn(user) && values.insert(user).second) pending.push_back(user);
    }
  }
}

/// A double in narrow form. Where `isCopy` holds, `copy` is its true value.
struct Number {
  Value* narrow;
  Value* isCopy;
  Value* copy;
};

class Approximator {
 public:
  Approximator(Function& function, Fp64Mode mode)
      : function_(function), builder_(function.getContext()), format_(builder_, mode) {}

  void run() {
    removeUnreachableBlocks(function_);
    classify();
    SmallVector<Instruction*> replaced;
    for (Instruction* instruction : collectInOrder(function_)) {
      builder_.SetInsertPoint(instruction);
      if (narrowed_.contains(instruction)) {
        const Number number = rewrite(*instruction);
        numbers_[instruction] =
            mayBeCopies_.contains(instruction) ? number : computed(number.narrow);
        replaced.push_back(instruction);
      } else if (any_of(instruction->operands(),
                        [&](Value* each) { return narrowed_.contains(each); })) {
        adaptUser(*instruction);
      }
    }
    for (const auto& [phi, parts] : phis_) connect(*phi, parts);
    eraseAll(replaced);
  }

 private:
  void classify() {
    for (Instruction& instruction : instructions(function_)) {
      if (isUsersArithmetic(instruction)) narrowed_.insert(&instruction);
    }
    addWhatPassesOn(narrowed_);
    const auto isCopy = [&](Value* operand) {
      return operand->getType()->isDoubleTy() && !narrowed_.contains(operand) &&
             !format_.holdsExactly(operand);
    };
    for (Value* value : narrowed_) {
      if (passesOn(value) && any_of(cast<User>(value)->operands(), isCopy))
        mayBeCopies_.insert(value);
    }
    addWhatPassesOn(mayBeCopies_);
  }

  Number computed(Value* narrow) {
    return {narrow, builder_.getFalse(), ConstantFP::getZero(builder_.getDoubleTy())};
  }

  /// Any other double is narrowed once, where it is made.
  Number numberOf(Value* wide) {
    if (const auto known = numbers_.find(wide); known != numbers_.end()) return known->second;
    const IRBuilderBase::InsertPointGuard guard(builder_);
    if (auto* made = dyn_cast<Instruction>(wide)) {
      builder_.SetInsertPoint(isa<PHINode>(made) ? made->getParent()->getFirstInsertionPt()
                                                 : std::next(made->getIterator()));
    } else {
      builder_.SetInsertPointPastAllocas(&function_);
    }
    return numbers_[wide] = {format_.narrow(wide), builder_.getTrue(), wide};
  }

  Number rewrite(Instruction& instruction) {
    if (auto* phi = dyn_cast<PHINode>(&instruction)) {
      return phis_[phi] = {builder_.CreatePHI(format_.type(), 0, phi->getName()),
                           builder_.CreatePHI(builder_.getInt1Ty(), 0),
                           builder_.CreatePHI(phi->getType(), 0)};
    }
    SmallVector<Number> operands;
    for (Value* operand : instruction.operands()) {
      if (operand->getType()->isDoubleTy()) operands.push_back(numberOf(operand));
    }
    if (passesOn(&instruction)) return passOn(instruction, operands.front(), operands.back());
    return computed(format_.compute(
        instruction, map_to_vector(operands, [](const Number& each) { return each.narrow; })));
  }

  Number passOn(Instruction& instruction, const Number& x, const Number& y) {
    if (isa<FreezeInst>(instruction)) return x;
    if (isa<SelectInst>(instruction)) return choose(instruction.getOperand(0), x, y);
    if (isa<UnaryOperator>(instruction))
      return {builder_.CreateFNeg(x.narrow), x.isCopy, builder_.CreateFNeg(x.copy)};
    const Intrinsic::ID id = intrinsicOf(&instruction);
    if (id == Intrinsic::fabs) {
      Value* isNegative = builder_.CreateIsNeg(asInteger(builder_, format_.leading(x.narrow)));
      return {builder_.CreateSelect(isNegative, builder_.CreateFNeg(x.narrow), x.narrow), x.isCopy,
              builder_.CreateUnaryIntrinsic(id, x.copy)};
    }
    Value* wins = compare(id == Intrinsic::minnum ? CmpInst::FCMP_OLT : CmpInst::FCMP_OGT, x, y);
    Value* other = format_.leading(y.narrow);
    return choose(builder_.CreateOr(wins, builder_.CreateFCmpUNO(other, other)), x, y);
  }

  Number choose(Value* condition, const Number& x, const Number& y) {
    return {builder_.CreateSelect(condition, x.narrow, y.narrow),
            builder_.CreateSelect(condition, x.isCopy, y.isCopy),
            builder_.CreateSelect(condition, x.copy, y.copy)};
  }

  /// Two copies compare exactly.
  Value* compare(CmpInst::Predicate predicate, const Number& x, const Number& y) {
    Value* exact = builder_.CreateFCmp(predicate, x.copy, y.copy);
    Value* rough = format_.compare(predicate, x.narrow, y.narrow);
    return builder_.CreateSelect(builder_.CreateAnd(x.isCopy, y.isCopy), exact, rough);
  }

  void adaptUser(Instruction& user) {
    Value* first = user.getOperand(0);
    if (auto* test = dyn_cast<FCmpInst>(&user)) {
      const Number left = numberOf(first);
      return replace(user, compare(test->getPredicate(), left, numberOf(user.getOperand(1))));
    }
    if (isa<FPTruncInst>(user) && user.getType()->isFloatTy() && !mayBeCopies_.contains(first))
      return replace(user, format_.leading(numberOf(first).narrow));
    for (Use& operand : user.operands()) {
      if (!narrowed_.contains(operand)) continue;
      const Number number = numberOf(operand);
      operand.set(builder_.CreateSelect(number.isCopy, number.copy, format_.widen(number.narrow)));
    }
  }

  void connect(PHINode& phi, const Number& parts) {
    for (const Use& input : phi.incoming_values()) {
      const Number number = numberOf(input);
      BasicBlock* source = phi.getIncomingBlock(input);
      cast<PHINode>(parts.narrow)->addIncoming(number.narrow, source);
      cast<PHINode>(parts.isCopy)->addIncoming(number.isCopy, source);
      cast<PHINode>(parts.copy)->addIncoming(number.copy, source);
    }
  }

  Function& function_;
  IRBuilder<> builder_;
  NarrowFormat format_;
  Values narrowed_;     ///< Results of the user's arithmetic, and what may pass one on.
  Values mayBeCopies_;  ///< Those of them that may instead pass on a double that is not narrow.
  DenseMap<Value*, Number> numbers_;
  MapVector<PHINode*, Number> phis_;
};

}  // namespace

Error approximateDoubles(Module& module, Context& context) {
  if (context.options.fp64 == Fp64Mode::Exact) return Error::success();
  if (!context.target.hasDoubles) {
    for (Function& function : module) {
      if (!function.isDeclaration()) Approximator(function, context.options.fp64).run();
    }
    // Every number was made in all its forms, and few are needed.
    const char* cleanUp = "function(instsimplify,bdce,early-cse)";
    if (Error error = runLlvmPasses(module, *context.machine, cleanUp)) return error;
  }
  restoreDoubleMath(module);
  if (Error error = linkDeviceLibrary(module, context)) return error;
  for (Function& function : module) mapNvvm(function, context);
  prepareInlining(module, context);
  return runLlvmPasses(module, *context.machine, "always-inline,globaldce");
}

}  // namespace smelt::lower
