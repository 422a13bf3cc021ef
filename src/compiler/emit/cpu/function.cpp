#include "compiler/emit/cpu/function.h"

#include "compiler/emit/cpu/arithmetic.h"
#include "compiler/emit/cpu/coroutine.h"
#include "compiler/emit/cpu/memory.h"
#include "image/launch_abi.h"

namespace smelt::cpu {
namespace {

using namespace llvm;
using shader::Op;

Function* helperFor(Output& output, const shader::Function& source, unsigned width);

/// Whether lanes that enter `region` may leave it other than at its end.
bool lanesMayLeave(const shader::Region& region) {
  return any_of(region, [](const shader::Instruction* each) {
    return each->op == Op::Break || each->op == Op::Return ||
           (each->op == Op::If && (lanesMayLeave(each->body) || lanesMayLeave(each->otherwise)));
  });
}

class FunctionEmitter {
 public:
  FunctionEmitter(Output& output, Function& function, const shader::Function& source,
                  unsigned width)
      : output_(output),
        function_(function),
        source_(source),
        lanes_(function, source, width),
        builder_(lanes_.builder) {}

  void emitKernel() {
    if (!function_.getReturnType()->isVoidTy()) coroutine_.emplace(lanes_, function_.getArg(1));
    Value* threads = lanes_.broadcast(loadThreadCount(builder_, lanes_.worker()));
    emitBody(builder_.CreateICmpULT(rank(), threads));
    if (coroutine_) return coroutine_->finish();
    builder_.CreateRetVoid();
  }

  /// Its parameters are the worker, the mask, and a vector for each of the source's.
  void emitHelper() {
    for (const shader::Instruction* parameter : source_.parameters) {
      lanes_.values[parameter] = function_.getArg(2 + parameter->immediate);
    }
    Type* type = function_.getReturnType();
    if (!type->isVoidTy()) result_ = declare(Constant::getNullValue(type), "result");
    emitBody(function_.getArg(1));
    builder_.CreateRet(result_ != nullptr ? builder_.CreateLoad(type, result_) : nullptr);
  }

 private:
  void emitBody(Value* mask) {
    for (const shader::Instruction* array : source_.arrays) {
      lanes_.values[array] = lanes_.allocate(
          ArrayType::get(lanes_.vectorType(lanes_.typeOf(*array)), array->immediate), array->name);
    }
    lanes_.setMask(mask);
    emitUntilEmpty(source_.body, lanes_.createBlock("exit"));
  }

  /// Continues at `end`, to which the region also jumps as soon as no lane is left in it.
  void emitUntilEmpty(const shader::Region& region, BasicBlock* end, BasicBlock* next = nullptr) {
    BasicBlock* outer = std::exchange(whenEmpty_, end);
    emitRegion(region);
    whenEmpty_ = outer;
    builder_.CreateBr(next != nullptr ? next : end);
    builder_.SetInsertPoint(end);
  }

  void emitRegion(const shader::Region& region) {
    for (const shader::Instruction* instruction : region) {
      if (instruction->type.isVoid() && instruction->op != Op::Call) {
        emitStatement(*instruction);
      } else {
        Value* value = emitValue(*instruction);
        lanes_.values[instruction] = value;
      }
    }
  }

  void emitStatement(const shader::Instruction& statement) {
    switch (statement.op) {
      case Op::If:
        return lanes_.uniformity.varies(&statement) ? emitMaskedIf(statement)
                                                    : emitUniformIf(statement);
      case Op::Loop:
        return emitLoop(statement);
      case Op::Return:
        if (result_ != nullptr) assignActive(result_, lanes_.vectorOf(statement.operands[0]));
        [[fallthrough]];
      case Op::Break:
        lanes_.setMask(noLanes());
        builder_.CreateBr(whenEmpty_);
        return builder_.SetInsertPoint(lanes_.createBlock("unreached"));
      case Op::Assign:
        return emitAssign(*statement.operands[0], lanes_.valueOf(statement.operands[1]));
      case Op::Store:
        emitAccess(lanes_, output_.processor, statement);
        return;
      case Op::Barrier:
        if (coroutine_) coroutine_->suspend();
        return;
      case Op::Fence:
        if (statement.memory.scope == shader::Scope::Device)
          builder_.CreateFence(AtomicOrdering::SequentiallyConsistent);
        return;
      default:
        return;  // A warp's lanes are in step already.
    }
  }

  void emitUniformIf(const shader::Instruction& choice) {
    BasicBlock* taken = lanes_.createBlock("then");
    BasicBlock* notTaken = lanes_.createBlock("else");
    BasicBlock* end = lanes_.createBlock("end");
    builder_.CreateCondBr(lanes_.valueOf(choice.operands[0]), taken, notTaken);
    for (const auto& [block, region] :
         {std::pair(taken, &choice.body), std::pair(notTaken, &choice.otherwise)}) {
      builder_.SetInsertPoint(block);
      emitRegion(*region);
      builder_.CreateBr(end);
    }
    builder_.SetInsertPoint(end);
  }

  void emitMaskedIf(const shader::Instruction& choice) {
    Value* before = lanes_.mask();
    Value* condition = lanes_.valueOf(choice.operands[0]);
    Value* fromBody = emitArm(choice.body, builder_.CreateAnd(before, condition));
    Value* fromOther =
        emitArm(choice.otherwise, builder_.CreateAnd(before, builder_.CreateNot(condition)));
    if (!lanesMayLeave(choice.body) && !lanesMayLeave(choice.otherwise))
      return lanes_.setMask(before);
    lanes_.setMask(builder_.CreateOr(fromBody, fromOther));
    skipIfEmpty(whenEmpty_);
  }

  /// Returns the lanes that reach the arm's end.
  Value* emitArm(const shader::Region& region, Value* entering) {
    if (region.empty()) return entering;
    lanes_.setMask(entering);
    if (onlyMovesLanes(region)) {
      for (const shader::Instruction* each : region) {
        if (each->op == Op::Assign) emitStatement(*each);
      }
    } else {
      BasicBlock* end = lanes_.createBlock("arm.end");
      skipIfEmpty(end);
      emitUntilEmpty(region, end);
    }
    if (region.back()->op == Op::Break || region.back()->op == Op::Return) return noLanes();
    return lanesMayLeave(region) ? lanes_.mask() : entering;
  }

  /// Such an arm is harmless with no lane active, and cheaper than a branch around it.
  static bool onlyMovesLanes(const shader::Region& region) {
    return all_of(region, [](const shader::Instruction* each) {
      return each->op == Op::Break ||
             (each->op == Op::Assign && each->operands[0]->op == Op::Variable);
    });
  }

  void skipIfEmpty(BasicBlock* target) {
    BasicBlock* active = lanes_.createBlock("active");
    builder_.CreateCondBr(lanes_.any(lanes_.mask()), active, target);
    builder_.SetInsertPoint(active);
  }

  void emitLoop(const shader::Instruction& loop) {
    Value* before = lanes_.mask();
    BasicBlock* header = lanes_.createBlock("loop");
    builder_.CreateBr(header);
    builder_.SetInsertPoint(header);
    emitUntilEmpty(loop.body, lanes_.createBlock("loop.end"), header);
    lanes_.setMask(before);
  }

  void emitAssign(const shader::Instruction& variable, Value* value) {
    auto* memory = cast<AllocaInst>(lanes_.values.at(&variable));
    if (lanes_.uniformity.varies(&variable)) value = lanes_.broadcast(value);
    // Lanes that have left a loop never read its variables again.
    if (variable.op == Op::Variable && value->getType()->isVectorTy())
      return assignActive(memory, value);
    builder_.CreateStore(value, memory);
  }

  void assignActive(AllocaInst* memory, Value* value) {
    Value* old = builder_.CreateLoad(value->getType(), memory);
    builder_.CreateStore(builder_.CreateSelect(lanes_.mask(), value, old), memory);
  }

  AllocaInst* declare(Value* initial, const Twine& name) {
    AllocaInst* memory = lanes_.allocate(initial->getType(), name);
    builder_.CreateStore(initial, memory);
    return memory;
  }

  Value* emitValue(const shader::Instruction& instruction) {
    if (shapeOf(instruction.op) == shader::Shape::Access)
      return emitAccess(lanes_, output_.processor, instruction);
    if (instruction.op == Op::Call) return emitCall(instruction);
    Type* type = lanes_.typeOf(instruction);
    switch (instruction.op) {
      case Op::Variable:
      case Op::LoopVariable: {
        Value* initial = instruction.operands.empty() ? Constant::getNullValue(type)
                                                      : lanes_.valueOf(instruction.operands[0]);
        return declare(type->isVectorTy() ? lanes_.broadcast(initial) : initial, instruction.name);
      }
      case Op::Read:
        return builder_.CreateLoad(type, lanes_.values.at(instruction.operands[0]));
      case Op::Extract:
        return builder_.CreateExtractValue(lanes_.valueOf(instruction.operands[0]),
                                           instruction.immediate);
      case Op::Compose:
        return lanes_.pack(
            map_to_vector(instruction.operands,
                          [&](const shader::Instruction* each) { return lanes_.vectorOf(each); }));
      case Op::ThreadRank:
        return rank();
      case Op::ThreadIndex:
        return threadIndex(instruction.immediate);
      case Op::BlockIndex:
        return function_.getArg(2 + instruction.immediate);
      case Op::PipelineConstant:
        return pipelineConstant(static_cast<image::PipelineConstant>(instruction.immediate));
      case Op::Argument:
        return loadArgument(builder_, type, lanes_.worker(), instruction.immediate);
      case Op::Clock:
        return builder_.CreateCall(FunctionType::get(type, false),
                                   loadFixed(builder_, builder_.getPtrTy(), lanes_.worker(),
                                             offsetof(image::CpuWorker, readClock)));
      case Op::Ballot:
        return lanes_.bitsOf(
            builder_.CreateAnd(lanes_.mask(), lanes_.vectorOf(instruction.operands[0])));
      case Op::Shuffle: {
        Value* value = lanes_.vectorOf(instruction.operands[0]);
        value =
            builder_.CreateSelect(lanes_.mask(), value, Constant::getNullValue(value->getType()));
        Value* source =
            builder_.CreateAnd(lanes_.valueOf(instruction.operands[1]), lanes_.width - 1);
        return type->isVectorTy() ? emitShuffle(lanes_, output_.processor, value, source)
                                  : builder_.CreateExtractElement(value, source);
      }
      default:
        return emitArithmetic(lanes_, instruction);
    }
  }

  Value* emitCall(const shader::Instruction& call) {
    SmallVector<Value*> arguments = {lanes_.worker(), lanes_.mask()};
    for (const shader::Instruction* operand : call.operands)
      arguments.push_back(lanes_.vectorOf(operand));
    return builder_.CreateCall(helperFor(output_, *call.callee, lanes_.width), arguments);
  }

  Value* rank() {
    return builder_.CreateAdd(lanes_.broadcast(function_.getArg(1)),
                              lanes_.sequence(builder_.getInt32Ty()));
  }

  /// For numbers as small as a rank, multiplying by a float's reciprocal divides exactly.
  Value* divideRank(Value* number, Value* divisor) {
    Type* real = lanes_.vectorType(builder_.getFloatTy());
    Value* reciprocal = builder_.CreateFDiv(ConstantFP::get(builder_.getFloatTy(), 1),
                                            builder_.CreateSIToFP(divisor, builder_.getFloatTy()));
    Value* centred =
        builder_.CreateFAdd(builder_.CreateSIToFP(number, real), ConstantFP::get(real, 0.5));
    return builder_.CreateFPToSI(builder_.CreateFMul(centred, lanes_.broadcast(reciprocal)),
                                 number->getType());
  }

  Value* threadIndex(uint64_t axis) {
    Value* rest = rank();
    for (uint64_t lower = 0; lower < axis; ++lower)
      rest = divideRank(rest, loadBlockDim(builder_, lanes_.worker(), lower));
    Value* size = loadBlockDim(builder_, lanes_.worker(), axis);
    return builder_.CreateSub(rest,
                              builder_.CreateMul(divideRank(rest, size), lanes_.broadcast(size)));
  }

  Value* pipelineConstant(image::PipelineConstant which) {
    if (which == image::PipelineConstant::ThreadsPerBlock)
      return loadThreadCount(builder_, lanes_.worker());
    if (which != image::PipelineConstant::SharedBytes)
      return loadBlockDim(builder_, lanes_.worker(), static_cast<uint64_t>(which));
    return loadFixed(builder_, builder_.getInt32Ty(), lanes_.worker(),
                     offsetof(image::CpuWorker, sharedBytes));
  }

  Value* noLanes() { return Constant::getNullValue(lanes_.vectorType(builder_.getInt1Ty())); }

  Output& output_;
  Function& function_;
  const shader::Function& source_;
  Lanes lanes_;
  IRBuilder<>& builder_;
  std::optional<Coroutine> coroutine_;
  AllocaInst* result_ = nullptr;
  BasicBlock* whenEmpty_ = nullptr;
};

Function* helperFor(Output& output, const shader::Function& source, unsigned width) {
  Function*& function = output.helpers[{&source, width}];
  if (function != nullptr) return function;
  LLVMContext& context = output.module.getContext();
  const auto vectorOf = [&](shader::Type type) -> Type* {
    return type.isVoid() ? Type::getVoidTy(context)
                         : FixedVectorType::get(scalarType(context, type), width);
  };
  SmallVector<Type*> parameters = {PointerType::getUnqual(context),
                                   vectorOf({shader::Scalar::Bool})};
  for (const shader::Instruction* parameter : source.parameters)
    parameters.push_back(vectorOf(parameter->type));
  function = output.createFunction(source.name, vectorOf(source.result), parameters);
  FunctionEmitter(output, *function, source, width).emitHelper();
  return function;
}

}  // namespace

Function* Output::createFunction(const Twine& name, Type* result, ArrayRef<Type*> parameters) {
  Function* function = Function::Create(FunctionType::get(result, parameters, false),
                                        GlobalValue::InternalLinkage, name, module);
  function->setDoesNotThrow();
  function->addFnAttr("target-cpu", processor.name);
  // Without this feature LLVM gathers lane by lane, with a branch for each.
  function->addFnAttr("target-features", processor.hasGather ? "+fast-gather" : "");
  function->addFnAttr("min-legal-vector-width", "512");
  function->addFnAttr("no-builtins");
  // A frame that is too large must meet the stack's guard page, not jump over it.
  function->addFnAttr("probe-stack", "inline-asm");
  return function;
}

Function* emitThreadGroup(Output& output, const shader::Function& kernel, unsigned width) {
  IRBuilder<> types(output.module.getContext());
  Type* word = types.getInt32Ty();
  const bool hasBarrier = shader::anyInstruction(
      kernel, [](const shader::Instruction& each) { return each.op == Op::Barrier; });
  Function* function = output.createFunction(kernel.name + ".group",
                                             hasBarrier ? types.getPtrTy() : types.getVoidTy(),
                                             {types.getPtrTy(), word, word, word, word});
  function->addFnAttr(hasBarrier ? Attribute::PresplitCoroutine : Attribute::AlwaysInline);
  FunctionEmitter(output, *function, kernel, width).emitKernel();
  return function;
}

}  // namespace smelt::cpu
