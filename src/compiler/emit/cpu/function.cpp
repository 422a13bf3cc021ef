#include "compiler/emit/cpu/function.h"

#include "compiler/emit/cpu/arithmetic.h"
#include "compiler/emit/cpu/checker_call.h"
#include "compiler/emit/cpu/memory.h"
#include "compiler/emit/cpu/pauses.h"
#include "compiler/emit/cpu/spans.h"
#include "compiler/emit/cpu/traversal.h"
#include "image/check_abi.h"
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
                  Uniformity uniformity)
      : function_(function),
        source_(source),
        values_(output, function, std::move(uniformity)),
        builder_(values_.builder) {}

  void emitKernel() {
    emitBody(function_.getArg(GroupParameter::Mask));
    builder_.CreateRet(builder_.getInt32(finished));
    values_.finish();
  }

  void emitSpan(const SteadyValues& steady) {
    const auto inputs = make_filter_range(steady.inputs, [&](const shader::Instruction* input) {
      return values_.uniformity.exactStride(input).has_value();
    });
    for (const shader::Instruction* input : inputs) values_.hold(input, emitValue(*input));
    Value* threads = builder_.CreateBinaryIntrinsic(Intrinsic::umin, measureSpan(values_, steady),
                                                    function_.getArg(GroupParameter::LeftInRow));
    threads = builder_.CreateAnd(threads, ~(values_.width - 1));
    const auto runGroups = [&]() -> Value* {
      Value* end = builder_.CreateZExt(threads, builder_.getInt64Ty());
      values_.repeat(builder_.getInt64(0), end, values_.width, [&](Value* offset) {
        for (const shader::Instruction* input : inputs) values_.advance(input, offset);
        emitBody(Constant::getAllOnesValue(values_.maskType()));
      });
      return threads;
    };
    builder_.CreateRet(
        values_.choose(builder_.CreateIsNotNull(threads), runGroups, [&] { return threads; }));
    values_.finish();
  }

  /// Its parameters are the worker, the mask, and a vector for each of the source's.
  void emitHelper() {
    for (const shader::Instruction* parameter : source_.parameters) {
      values_.hold(parameter, function_.getArg(2 + parameter->immediate));
    }
    Type* type = function_.getReturnType();
    if (!type->isVoidTy()) result_ = values_.declare(Constant::getNullValue(type), "result");
    emitBody(function_.getArg(1));
    builder_.CreateRet(result_ != nullptr ? builder_.CreateLoad(type, result_) : nullptr);
    values_.finish();
  }

 private:
  void emitBody(Value* mask) {
    for (const shader::Instruction* array : source_.arrays) {
      Type* element = values_.vectorType(values_.typeOf(*array));
      values_.hold(array, values_.allocate(ArrayType::get(element, array->immediate), array->name));
    }
    values_.setMask(mask);
    emitUntilEmpty(source_.body, values_.createBlock("exit"));
  }

  /// Continues at `end`, to which the region also jumps as soon as no lane is left in it.
  void emitUntilEmpty(const shader::Region& region, BasicBlock* end) {
    emitUntilEmpty(region, end, [&] { builder_.CreateBr(end); });
  }

  /// `leave` ends the region's last block.
  void emitUntilEmpty(const shader::Region& region, BasicBlock* end, function_ref<void()> leave) {
    BasicBlock* outer = std::exchange(whenEmpty_, end);
    emitRegion(region);
    whenEmpty_ = outer;
    leave();
    builder_.SetInsertPoint(end);
  }

  void emitRegion(const shader::Region& region) {
    for (const shader::Instruction* instruction : region) {
      if (instruction->type.isVoid() && instruction->op != Op::Call) {
        emitStatement(*instruction);
      } else if (!values_.holds(instruction)) {
        values_.hold(instruction, emitValue(*instruction));
      }
    }
  }

  void emitStatement(const shader::Instruction& statement) {
    switch (statement.op) {
      case Op::If:
        return values_.uniformity.varies(&statement) ? emitMaskedIf(statement)
                                                     : emitUniformIf(statement);
      case Op::Loop:
        return emitLoop(statement);
      case Op::Return:
        if (result_ != nullptr) assignActive(result_, values_.vectorOf(statement.operands[0]));
        [[fallthrough]];
      case Op::Break:
        values_.setMask(noLanes());
        builder_.CreateBr(whenEmpty_);
        return builder_.SetInsertPoint(values_.createBlock("unreached"));
      case Op::Assign:
        return emitAssign(statement);
      case Op::Store:
        emitAccess(values_, statement);
        return;
      case Op::Barrier:
        return markPause(builder_, Pause::Barrier);
      case Op::Fence:
        if (statement.memory.scope == shader::Scope::Device)
          builder_.CreateFence(AtomicOrdering::SequentiallyConsistent);
        return;
      default:
        return;  // A warp's lanes are in step already.
    }
  }

  void emitUniformIf(const shader::Instruction& choice) {
    BasicBlock* taken = values_.createBlock("then");
    BasicBlock* notTaken = values_.createBlock("else");
    BasicBlock* end = values_.createBlock("end");
    builder_.CreateCondBr(values_.valueOf(choice.operands[0]), taken, notTaken);
    for (const auto& [block, region] :
         {std::pair(taken, &choice.body), std::pair(notTaken, &choice.otherwise)}) {
      builder_.SetInsertPoint(block);
      emitRegion(*region);
      builder_.CreateBr(end);
    }
    builder_.SetInsertPoint(end);
  }

  void emitMaskedIf(const shader::Instruction& choice) {
    Value* before = values_.mask();
    Value* condition = lanesWhere(choice.operands[0]);
    Value* fromBody = emitArm(choice.body, builder_.CreateAnd(before, condition));
    Value* fromOther =
        emitArm(choice.otherwise, builder_.CreateAnd(before, builder_.CreateNot(condition)));
    if (!lanesMayLeave(choice.body) && !lanesMayLeave(choice.otherwise))
      return values_.setMask(before);
    values_.setMask(builder_.CreateOr(fromBody, fromOther));
    skipIfEmpty(whenEmpty_);
  }

  /// A mask, in which inactive lanes have any bit. Tests are combined as masks, since LLVM packs
  /// and unpacks vectors of flags to combine them.
  Value* lanesWhere(const shader::Instruction* condition, unsigned depth = 4) {
    if (!values_.uniformity.varies(condition))
      return builder_.CreateSExt(values_.heldFor(condition), values_.maskType());
    if (depth == 0 || !is_contained({Op::And, Op::Or, Op::Select}, condition->op))
      return values_.bitsOf(values_.heldFor(condition));
    const auto masks = map_to_vector(condition->operands, [&](const shader::Instruction* each) {
      return lanesWhere(each, depth - 1);
    });
    if (condition->op == Op::Or) return builder_.CreateOr(masks[0], masks[1]);
    Value* both = builder_.CreateAnd(masks[0], masks[1]);
    if (condition->op == Op::And) return both;
    return builder_.CreateOr(both, builder_.CreateAnd(builder_.CreateNot(masks[0]), masks[2]));
  }

  /// Returns the lanes that reach the arm's end.
  Value* emitArm(const shader::Region& region, Value* entering) {
    if (region.empty()) return entering;
    values_.setMask(entering);
    if (onlyMovesLanes(region)) {
      for (const shader::Instruction* each : region) {
        if (each->op == Op::Assign) emitStatement(*each);
      }
    } else {
      BasicBlock* end = values_.createBlock("arm.end");
      skipIfEmpty(end);
      emitUntilEmpty(region, end);
    }
    if (region.back()->op == Op::Break || region.back()->op == Op::Return) return noLanes();
    return lanesMayLeave(region) ? values_.mask() : entering;
  }

  /// Such an arm is harmless with no lane active, and cheaper than a branch around it.
  static bool onlyMovesLanes(const shader::Region& region) {
    return all_of(region, [](const shader::Instruction* each) {
      return each->op == Op::Break ||
             (each->op == Op::Assign && each->operands[0]->op == Op::Variable);
    });
  }

  void skipIfEmpty(BasicBlock* target) {
    BasicBlock* active = values_.createBlock("active");
    builder_.CreateCondBr(builder_.CreateIsNotNull(values_.mask()), active, target);
    builder_.SetInsertPoint(active);
  }

  void emitLoop(const shader::Instruction& loop) {
    Value* before = values_.mask();
    BasicBlock* header = values_.createBlock("loop");
    builder_.CreateBr(header);
    builder_.SetInsertPoint(header);
    emitUntilEmpty(loop.body, values_.createBlock("loop.end"), [&] {
      if (yieldsEachRound(source_, loop)) markPause(builder_, Pause::Yield);
      builder_.CreateBr(header);
    });
    values_.setMask(before);
  }

  void emitAssign(const shader::Instruction& assignment) {
    const shader::Instruction& variable = *assignment.operands[0];
    Value* memory = values_.heldFor(&variable);
    Value* value = valueFor(variable, assignment.operands[1]);
    if (values_.uniformity.skipsLanes(&assignment)) return assignActive(memory, value);
    builder_.CreateStore(value, memory);
  }

  Value* valueFor(const shader::Instruction& variable, const shader::Instruction* value) {
    return values_.heldType(variable)->isVectorTy() ? values_.vectorOf(value)
                                                    : values_.heldFor(value);
  }

  void assignActive(Value* memory, Value* value) {
    Value* old = builder_.CreateLoad(value->getType(), memory);
    builder_.CreateStore(builder_.CreateSelect(values_.activeFlags(), value, old), memory);
  }

  Value* emitValue(const shader::Instruction& instruction) {
    if (shapeOf(instruction.op) == shader::Shape::Access) return emitAccess(values_, instruction);
    if (instruction.op == Op::Call) return emitCall(instruction);
    Type* type = values_.heldType(instruction);
    switch (instruction.op) {
      case Op::Variable:
      case Op::LoopVariable:
        return values_.declare(instruction.operands.empty()
                                   ? Constant::getNullValue(type)
                                   : valueFor(instruction, instruction.operands[0]),
                               instruction.name);
      case Op::Read:
        return builder_.CreateLoad(type, values_.heldFor(instruction.operands[0]));
      case Op::Extract:
        return builder_.CreateExtractValue(values_.valueOf(instruction.operands[0]),
                                           instruction.immediate);
      case Op::Compose:
        return values_.pack(
            map_to_vector(instruction.operands,
                          [&](const shader::Instruction* each) { return values_.vectorOf(each); }));
      case Op::ThreadRank:
        return function_.getArg(GroupParameter::Rank);
      case Op::ThreadIndex:
        return threadIndex(instruction.immediate);
      case Op::BlockIndex:
        return function_.getArg(GroupParameter::BlockIndex + instruction.immediate);
      case Op::PipelineConstant:
        return pipelineConstant(static_cast<image::PipelineConstant>(instruction.immediate));
      case Op::Argument:
        return loadArgument(builder_, type, values_.worker(), instruction.immediate);
      case Op::Clock:
        return builder_.CreateCall(FunctionType::get(type, false),
                                   loadFixed(builder_, builder_.getPtrTy(), values_.worker(),
                                             offsetof(image::CpuWorker, readClock)));
      case Op::Ballot:
        return builder_.CreateAnd(values_.mask(), lanesWhere(instruction.operands[0]));
      case Op::Shuffle:
        return emitShuffle(values_, values_.vectorOf(instruction.operands[0]),
                           values_.valueOf(instruction.operands[1]));
      default:
        return values_.isProgression(&instruction) ? emitFirstLane(values_, instruction)
                                                   : emitArithmetic(values_, instruction);
    }
  }

  Value* emitCall(const shader::Instruction& call) {
    SmallVector<Value*> arguments = {values_.worker(), values_.mask()};
    for (const shader::Instruction* operand : call.operands)
      arguments.push_back(values_.vectorOf(operand));
    return builder_.CreateCall(helperFor(values_.output, *call.callee, values_.width), arguments);
  }

  /// For numbers as small as a rank, multiplying by a float's reciprocal divides exactly.
  Value* divideRank(Value* number, Value* divisor) {
    Type* real = values_.vectorType(builder_.getFloatTy());
    Value* reciprocal = builder_.CreateFDiv(ConstantFP::get(builder_.getFloatTy(), 1),
                                            builder_.CreateSIToFP(divisor, builder_.getFloatTy()));
    Value* centred =
        builder_.CreateFAdd(builder_.CreateSIToFP(number, real), ConstantFP::get(real, 0.5));
    return builder_.CreateFPToSI(builder_.CreateFMul(centred, values_.broadcast(reciprocal)),
                                 number->getType());
  }

  Value* threadIndex(uint64_t axis) {
    if (staysInRow(values_.width)) return function_.getArg(GroupParameter::ThreadIndex + axis);
    Value* rest = values_.sequence(function_.getArg(GroupParameter::Rank), 1);
    for (uint64_t lower = 0; lower < axis; ++lower)
      rest = divideRank(rest, loadBlockDim(builder_, values_.worker(), lower));
    Value* size = loadBlockDim(builder_, values_.worker(), axis);
    return builder_.CreateSub(rest,
                              builder_.CreateMul(divideRank(rest, size), values_.broadcast(size)));
  }

  Value* pipelineConstant(image::PipelineConstant which) {
    if (which == image::PipelineConstant::ThreadsPerBlock)
      return loadThreadCount(builder_, values_.worker());
    if (which != image::PipelineConstant::SharedBytes)
      return loadBlockDim(builder_, values_.worker(), static_cast<uint64_t>(which));
    return loadFixed(builder_, builder_.getInt32Ty(), values_.worker(),
                     offsetof(image::CpuWorker, sharedBytes));
  }

  Value* noLanes() { return Constant::getNullValue(values_.maskType()); }

  Function& function_;
  const shader::Function& source_;
  Values values_;
  IRBuilder<>& builder_;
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
                                   Type::getIntNTy(context, width)};
  for (const shader::Instruction* parameter : source.parameters)
    parameters.push_back(vectorOf(parameter->type));
  function = output.createFunction(source.name, vectorOf(source.result), parameters);
  if (source.name == image::checkerName) {
    emitCheckerCall(*function);
  } else {
    FunctionEmitter(output, *function, source, {source, width}).emitHelper();
  }
  return function;
}

Function* createGroupFunction(Output& output, const Twine& name, unsigned width) {
  IRBuilder<> types(output.module.getContext());
  SmallVector<Type*> parameters(GroupParameter::Count, types.getInt32Ty());
  parameters[GroupParameter::Worker] = parameters[GroupParameter::Frame] = types.getPtrTy();
  parameters[GroupParameter::Mask] = types.getIntNTy(width);
  Function* function = output.createFunction(name, types.getInt32Ty(), parameters);
  function->addFnAttr(Attribute::AlwaysInline);
  return function;
}

}  // namespace

ThreadGroup emitThreadGroup(Output& output, const shader::Function& kernel, unsigned width) {
  Function* function = createGroupFunction(output, kernel.name + ".group", width);
  FunctionEmitter(output, *function, kernel, {kernel, width}).emitKernel();
  return {function, splitAtPauses(*function, function->getArg(GroupParameter::Frame),
                                  function->getArg(GroupParameter::Pause))};
}

Function* emitSpan(Output& output, const shader::Function& kernel) {
  constexpr unsigned width = 16;  // Spans fill wide groups, which spend less on their loop.
  const SteadyValues steady = findSteadyValues(kernel, width);
  Function* function = createGroupFunction(output, kernel.name + ".span", output.processor.width);
  FunctionEmitter(output, *function, kernel, {kernel, width, steady.values}).emitSpan(steady);
  return function;
}

}  // namespace smelt::cpu
