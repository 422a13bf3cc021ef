#include "compiler/lower/expand_ptx.h"

#include <llvm/IR/InlineAsm.h>

#include "compiler/lower/ir_helpers.h"
#include "compiler/ptx/instructions.h"

namespace smelt::lower {
using namespace llvm;
namespace {

using ptx::Statement;

bool hasRealType(const Statement& statement) {
  return any_of(statement.modifiers, [](const std::string& each) {
    const std::optional<ptx::Type> type = ptx::Type::named(each);
    return type && type->isReal();
  });
}

bool translate(ptx::Operation& operation, bool isReal) {
  if (translateData(operation) || translateMemory(operation) || translateCollective(operation))
    return true;
  if (isReal) return translateFloatArithmetic(operation);
  return translateIntegerArithmetic(operation) || translateBits(operation) ||
         translateVideo(operation);
}

class Expander {
 public:
  explicit Expander(Function& function) : function_(function), builder_(function.getContext()) {
    registers_.carry = createRegister(1);
  }

  void expand(CallInst& call) {
    BasicBlock* before = call.getParent();
    after_ = before->splitBasicBlock(&call, "after.asm");
    before->getTerminator()->eraseFromParent();
    builder_.SetInsertPoint(before);
    builder_.SetCurrentDebugLocation(call.getDebugLoc());
    const auto& assembly = *cast<InlineAsm>(call.getCalledOperand());
    bindArguments(call, assembly);
    if (auto statements = ptx::parse(assembly.getAsmString())) {
      run(*statements);
    } else {
      report(toString(statements.takeError()));
    }
    builder_.CreateBr(after_);
    builder_.SetInsertPoint(&call);
    replace(call, collectResults(call.getType()));
  }

 private:
  AllocaInst* createRegister(unsigned bits) {
    return IRBuilder<>(&function_.getEntryBlock().front()).CreateAlloca(builder_.getIntNTy(bits));
  }

  AllocaInst* createRegisterFor(Type* type) {
    return createRegister(function_.getDataLayout().getTypeSizeInBits(type));
  }

  /// The results come first. An input that is tied to one is its initial value.
  void bindArguments(CallInst& call, const InlineAsm& assembly) {
    registers_.arguments.clear();
    const Use* input = call.arg_begin();
    for (const InlineAsm::ConstraintInfo& constraint : assembly.ParseConstraints()) {
      if (constraint.isIndirect) return report("an operand in memory is not supported");
      if (constraint.Type == InlineAsm::isOutput) {
        registers_.arguments.push_back(
            createRegisterFor(resultType(call.getType(), registers_.arguments.size())));
      } else if (constraint.Type == InlineAsm::isInput) {
        Value* bits = asInteger(builder_, *input++);
        size_t tied = 0;
        const bool isTied = !StringRef(constraint.Codes.front()).getAsInteger(10, tied);
        AllocaInst* slot = isTied ? registers_.arguments[tied] : createRegisterFor(bits->getType());
        builder_.CreateStore(builder_.CreateZExtOrTrunc(bits, slot->getAllocatedType()), slot);
        registers_.arguments.push_back(slot);
      }
    }
  }

  static Type* resultType(Type* results, size_t index) {
    return results->isStructTy() ? results->getStructElementType(index) : results;
  }

  Value* collectResults(Type* results) {
    if (results->isVoidTy()) return nullptr;
    const auto result = [&](unsigned index) -> Value* {
      Type* type = resultType(results, index);
      if (index >= registers_.arguments.size()) return PoisonValue::get(type);
      AllocaInst* slot = registers_.arguments[index];
      return reinterpret(builder_, builder_.CreateLoad(slot->getAllocatedType(), slot), type);
    };
    if (!results->isStructTy()) return result(0);
    Value* all = PoisonValue::get(results);
    for (unsigned i = 0; i < results->getStructNumElements(); ++i)
      all = builder_.CreateInsertValue(all, result(i), i);
    return all;
  }

  void run(ArrayRef<Statement> statements) {
    labels_.clear();
    for (const Statement& label : statements) {
      if (label.kind != Statement::Kind::Label) continue;
      if (labels_.contains(label.name)) return report("the label '" + label.name + "' is repeated");
      labels_[label.name] = nullptr;
    }
    for (auto& label : labels_) label.second = createBlock(label.first());
    for (const Statement& statement : statements) runStatement(statement);
  }

  void runStatement(const Statement& statement) {
    switch (statement.kind) {
      case Statement::Kind::Open:
        registers_.scopes.emplace_back();
        return;
      case Statement::Kind::Close:
        if (registers_.scopes.size() > 1) registers_.scopes.pop_back();
        return;
      case Statement::Kind::Label:
        return continueIn(labels_[statement.name]);
      default:
        break;
    }
    ptx::Operation operation(statement, registers_, builder_);
    if (statement.kind == Statement::Kind::Registers) {
      for (const ptx::Operand& each : statement.operands) {
        registers_.scopes.back()[each.name] =
            createRegister(operation.type().bits * operation.type().lanes);
      }
    } else {
      runInstruction(statement, operation);
    }
    if (const std::string problem = operation.problem(); !problem.empty()) report(problem);
  }

  void runInstruction(const Statement& statement, ptx::Operation& operation) {
    BasicBlock* next = statement.guard ? createBlock("next") : nullptr;
    if (statement.guard) {
      BasicBlock* guarded = createBlock("guarded");
      builder_.CreateCondBr(operation.read(*statement.guard, ptx::predicateType), guarded, next);
      builder_.SetInsertPoint(guarded);
    }
    if (statement.name == "bra") {
      branch(operation);
    } else if (!translate(operation, hasRealType(statement))) {
      operation.fail();
    }
    if (next != nullptr) continueIn(next);
  }

  void branch(ptx::Operation& operation) {
    operation.has("uni");
    BasicBlock* target = labels_.lookup(operation.operand(0).name);
    if (target == nullptr) return operation.fail("needs a label of the same asm");
    builder_.CreateBr(target);
    builder_.SetInsertPoint(createBlock("after.branch"));
  }

  BasicBlock* createBlock(const Twine& name) {
    return BasicBlock::Create(function_.getContext(), name, &function_, after_);
  }

  void continueIn(BasicBlock* block) {
    builder_.CreateBr(block);
    builder_.SetInsertPoint(block);
  }

  /// It goes ahead of the asm's code, whose values may be poison and let LLVM remove what follows.
  void report(const std::string& problem) {
    CallInst* call = callLibrary(builder_, "__smelt_unsupported", builder_.getVoidTy(), {});
    call->addFnAttr(Attribute::get(call->getContext(), problemAttribute, "inline PTX: " + problem));
    call->moveBefore(call->getParent()->getFirstNonPHIOrDbgOrAlloca());
  }

  Function& function_;
  IRBuilder<> builder_;
  ptx::Registers registers_;
  StringMap<BasicBlock*> labels_;
  BasicBlock* after_ = nullptr;
};

bool isAssembly(const Instruction* instruction) {
  const auto* call = dyn_cast<CallInst>(instruction);
  return call != nullptr && call->isInlineAsm();
}

}  // namespace

void expandPtx(Function& function, Context& context) {
  if (none_of(make_pointer_range(instructions(function)), isAssembly)) return;
  Expander expander(function);
  for (Instruction* instruction : filter_to_vector(collectInOrder(function), isAssembly))
    expander.expand(*cast<CallInst>(instruction));
}

}  // namespace smelt::lower
