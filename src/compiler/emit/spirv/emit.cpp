#include "compiler/emit/spirv/emit.h"

#include "compiler/emit/spirv/arithmetic.h"
#include "compiler/emit/spirv/matrices.h"
#include "compiler/emit/spirv/memory.h"
#include "compiler/emit/spirv/warps.h"
#include "compiler/shader/bottom_test.h"

namespace smelt::spirv {
namespace {

using shader::Instruction;
using shader::Op;
using shader::Scalar;
using spv::Capability;
using enum spv::Op;

using FunctionIds = std::map<const shader::Function*, Id>;

/// SPIRV-Cross prints most values where they are used, unless they go through a variable.
bool needsOwnStatement(const Instruction& instruction) {
  switch (instruction.op) {
    case Op::Load:  // It would move past stores and barriers.
      return instruction.memory.space != shader::Space::Local;
    case Op::FMul:     // Even in safe mode, Metal fuses a product with a sum in the same statement.
    case Op::Shuffle:  // Inside a `?:` or an `&&`, only some lanes would take part.
    case Op::Ballot:
    case Op::WarpOr:
      return true;
    default:
      return false;
  }
}

/// With NVIDIA's driver, some divergent calls of such a function never end, unless it may inline
/// them.
bool hasAtomics(const shader::Function& function) {
  return shader::anyInstruction(function, [](const Instruction& each) {
    return each.op == Op::Atomic || each.op == Op::CompareExchange;
  });
}

class FunctionEmitter {
 public:
  FunctionEmitter(Writer& writer, Interface& interface, const lower::Target& target,
                  FunctionIds& functions)
      : writer_(writer),
        body_{.writer = writer, .interface = interface, .target = target},
        functions_(functions) {}

  Id emit(const shader::Function& function) {
    const Id result = writer_.typeOf(function.result);
    Words signature = {result};
    for (const Instruction* parameter : function.parameters)
      signature.emplace_back(writer_.typeOf(parameter->type));
    // NVIDIA's driver would inline every operation on doubles, which is many times slower.
    const auto control = function.isKernel || body_.target.hasDoubles || hasAtomics(function)
                             ? spv::FunctionControlMask::MaskNone
                             : spv::FunctionControlMask::DontInline;
    const Id id =
        body_.compute(OpFunction, result, {control, writer_.type(OpTypeFunction, signature)});
    writer_.name(id, function.name);
    for (const Instruction* parameter : function.parameters) {
      body_.ids[parameter] =
          body_.compute(OpFunctionParameter, writer_.typeOf(parameter->type), {});
    }
    begin(writer_.newId());
    declareVariables(function);
    fillArrays(function);
    emitRegion(function.body);
    end(OpUnreachable);
    body_.emit(OpFunctionEnd);
    llvm::append_range(writer_.functions(), body_.code);
    return id;
  }

 private:
  void declareVariables(const shader::Function& function) {
    const auto declare = [&](const Instruction& variable, Id type) {
      const Id id = newVariable(type);
      writer_.name(id, variable.name);
      body_.ids[&variable] = id;
    };
    for (const Instruction* array : function.arrays) {
      declare(*array, writer_.type(OpTypeArray,
                                   {writer_.typeOf(array->type), writer_.word(array->immediate)}));
    }
    shader::walk(function.body, [&](const Instruction& each) {
      if (each.op == Op::Variable || each.op == Op::LoopVariable || goesThroughVariable(each))
        declare(each, writer_.typeOf(each.type));
    });
  }

  Id newVariable(Id type) {
    constexpr auto storage = spv::StorageClass::Function;
    return body_.compute(OpVariable, writer_.pointerTo(storage, type), {storage});
  }

  /// With loops, since SPIRV-Cross would print every element of an initialiser, twice.
  void fillArrays(const shader::Function& function) {
    const Id word = writer_.wordType();
    Id counter = 0;
    for (const Instruction* array : function.arrays) {
      if (array->operands.empty()) continue;
      if (counter == 0) counter = newVariable(word);
      body_.emit(OpStore, {counter, writer_.word(0)});
      emitLoop(spv::LoopControlMask::MaskNone, [&] {
        const Id index = body_.compute(OpLoad, word, {counter});
        const Id pointer =
            writer_.pointerTo(spv::StorageClass::Function, writer_.typeOf(array->type));
        body_.emit(OpStore, {body_.compute(OpAccessChain, pointer, {body_.idOf(array), index}),
                             body_.idOf(array->operands[0])});
        const Id next = body_.compute(OpIAdd, word, {index, writer_.word(1)});
        body_.emit(OpStore, {counter, next});
        return body_.compute(OpULessThan, writer_.typeOf({Scalar::Bool}),
                             {next, writer_.word(array->immediate)});
      });
    }
  }

  [[nodiscard]] bool goesThroughVariable(const Instruction& instruction) const {
    return writer_.isForMoltenVk() && needsOwnStatement(instruction);
  }

  void begin(Id label) {
    body_.emit(OpLabel, {label});
    isOpen_ = true;
  }

  /// Ends the current block, unless it has ended.
  void end(spv::Op terminator, const Words& operands = {}) {
    if (std::exchange(isOpen_, false)) body_.emit(terminator, operands);
  }

  void emitRegion(llvm::ArrayRef<Instruction*> region) {
    for (const Instruction* instruction : region) {
      if (emitStatement(*instruction)) continue;
      Id value = emitValue(*instruction);
      if (goesThroughVariable(*instruction)) {
        const Id variable = body_.idOf(instruction);
        body_.emit(OpStore, {variable, value});
        value = body_.compute(OpLoad, writer_.typeOf(instruction->type), {variable});
      }
      body_.ids[instruction] = value;
    }
  }

  bool emitStatement(const Instruction& instruction) {
    switch (instruction.op) {
      case Op::Variable:
      case Op::LoopVariable:
        if (!instruction.operands.empty())
          body_.emit(OpStore, {body_.idOf(&instruction), body_.idOf(instruction.operands[0])});
        break;
      case Op::Assign:
        body_.emit(OpStore, body_.operandsOf(instruction));
        break;
      case Op::If:
        emitIf(instruction);
        break;
      case Op::Loop:
        emitLoop(instruction.immediate != 0 && !writer_.isForMoltenVk()
                     ? spv::LoopControlMask::DontUnroll
                     : spv::LoopControlMask::MaskNone,
                 [&] { return emitRounds(instruction.body); });
        break;
      case Op::Break:
        end(OpBranch, {loopExit_});
        break;
      case Op::Return:
        end(instruction.operands.empty() ? OpReturn : OpReturnValue, body_.operandsOf(instruction));
        break;
      case Op::WarpBarrier:
        requireWarps(writer_, Capability::GroupNonUniform);
        [[fallthrough]];
      case Op::Barrier:
      case Op::Fence:
        emitBarrier(body_, instruction);
        break;
      default:
        return false;
    }
    return true;
  }

  void emitIf(const Instruction& choice) {
    const Id merge = writer_.newId();
    const Id taken = choice.body.empty() && !choice.otherwise.empty() ? merge : writer_.newId();
    const Id notTaken = choice.otherwise.empty() ? merge : writer_.newId();
    body_.emit(OpSelectionMerge, {merge, spv::SelectionControlMask::MaskNone});
    end(OpBranchConditional, {body_.idOf(choice.operands[0]), taken, notTaken});
    for (const auto& [label, region] :
         {std::pair(taken, &choice.body), std::pair(notTaken, &choice.otherwise)}) {
      if (label == merge) continue;
      begin(label);
      emitRegion(*region);
      end(OpBranch, {merge});
    }
    begin(merge);
  }

  /// `emitBody` returns what must hold for another round, or 0 if only a break ends the loop.
  void emitLoop(spv::LoopControlMask control, llvm::function_ref<Id()> emitBody) {
    const Id header = writer_.newId();
    const Id start = writer_.newId();
    const Id latch = writer_.newId();
    const Id outerExit = std::exchange(loopExit_, writer_.newId());
    end(OpBranch, {header});
    begin(header);
    body_.emit(OpLoopMerge, {loopExit_, latch, control});
    end(OpBranch, {start});
    begin(start);
    const Id repeats = emitBody();
    end(OpBranch, {latch});
    begin(latch);
    if (repeats != 0) end(OpBranchConditional, {repeats, header, loopExit_});
    end(OpBranch, {header});
    begin(std::exchange(loopExit_, outerExit));
  }

  /// A test at the bottom goes on the back edge. NVIDIA's driver takes one in the body for a test
  /// at the top, and copies all that precedes it.
  Id emitRounds(const shader::Region& region) {
    const std::optional<shader::BottomTest> bottom =
        body_.target.includesNvidia ? findBottomTest(region) : std::nullopt;
    if (!bottom) {
      emitRegion(region);
      return 0;
    }
    emitRegion(bottom->before);
    emitRegion(bottom->onLeaving);
    emitRegion(bottom->onRepeating);
    const Id condition = body_.idOf(bottom->condition);
    return bottom->leavesIfTrue
               ? body_.compute(OpLogicalNot, writer_.typeOf({Scalar::Bool}), {condition})
               : condition;
  }

  Id emitValue(const Instruction& instruction) {
    if (shapeOf(instruction.op) == shader::Shape::Access) return emitAccess(body_, instruction);
    const Id type = writer_.typeOf(instruction.type);
    switch (instruction.op) {
      case Op::ThreadRank:
        return body_.loadBuiltIn(spv::BuiltIn::LocalInvocationIndex, {Scalar::I32});
      case Op::WorkgroupIndex:
        return body_.compute(OpCompositeExtract, type,
                             {body_.loadBuiltIn(spv::BuiltIn::WorkgroupId, {Scalar::I32, 3}),
                              instruction.immediate});
      case Op::PipelineConstant:
        return body_.interface.pipelineConstant(
            static_cast<image::PipelineConstant>(instruction.immediate));
      case Op::Argument:
        return emitArgument(body_, instruction);
      case Op::Clock:
        writer_.requireFeatures(image::ShaderClock);
        writer_.require(Capability::ShaderClockKHR, "SPV_KHR_shader_clock");
        return body_.compute(OpReadClockKHR, type, {writer_.word(spv::Scope::Subgroup)});
      case Op::Read:
        return body_.compute(OpLoad, type, body_.operandsOf(instruction));
      case Op::Shuffle:
      case Op::ShuffleXor:
      case Op::ShuffleUp:
      case Op::ShuffleDown:
      case Op::Ballot:
      case Op::WarpOr:
        return emitAcrossLanes(body_, instruction);
      case Op::MultiplyMatrices:
        return emitMatrixProduct(body_, instruction);
      case Op::Call:
        return emitCall(instruction);
      default:
        return emitArithmetic(body_, instruction);
    }
  }

  Id emitCall(const Instruction& call) {
    Words operands = body_.operandsOf(call);
    operands.insert(operands.begin(), functionId(*call.callee));
    return body_.compute(OpFunctionCall, writer_.typeOf(call.type), operands);
  }

  Id functionId(const shader::Function& callee) {
    Id& id = functions_[&callee];
    if (id == 0)
      id = FunctionEmitter(writer_, body_.interface, body_.target, functions_).emit(callee);
    return id;
  }

  Writer& writer_;
  Body body_;
  FunctionIds& functions_;
  bool isOpen_ = false;
  Id loopExit_ = 0;
};

}  // namespace

void emit(const shader::Function& kernel, const lower::Target& target, image::Code& code) {
  constexpr uint32_t guaranteedBytes = 128;
  if (code.inlineArgumentBytes > guaranteedBytes) code.features |= image::InlineArguments256;
  Writer writer(target.includesMoltenVk);
  Interface interface(writer, kernel, code.inlineArgumentBytes);
  FunctionIds functions;
  const Id entryPoint = FunctionEmitter(writer, interface, target, functions).emit(kernel);
  code.format = image::CodeFormat::SpirV;
  code.features |= writer.features();
  code.bytes = writer.finish(entryPoint);
}

}  // namespace smelt::spirv
