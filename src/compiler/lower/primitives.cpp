#include "compiler/lower/primitives.h"

#include <array>

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include "image/launch_abi.h"

namespace smelt::lower {
using namespace llvm;
namespace {

constexpr StringLiteral prefix = "__smelt_";

/// In the order of Primitive.
constexpr auto names = std::to_array<StringLiteral>({
    "thread_rank",       "thread_index",   "block_index",   "workgroup_index", "grid_dim",
    "pipeline_constant", "log_address",    "heap_address",  "clock",           "meet_host",
    "is_in_space",       "exit",           "barrier",       "grid_sync",       "window_sync",
    "warp_barrier",      "shuffle",        "ballot",        "active_mask",     "matrix_rows",
    "multiply_16x8x16",  "multiply_8x8x8", "converge",      "yield",           "join",
    "half_to_float",     "float_to_half",  "approx_divide", "approx_sqrt",     "approx_rsqrt",
    "approx_exp2",       "approx_log2",    "approx_sin",    "approx_cos",
});
static_assert(names.size() == static_cast<size_t>(Primitive::ApproxCos) + 1);

void describeEffects(Function& function, Primitive primitive) {
  function.setDoesNotThrow();
  if (primitive == Primitive::Exit) {
    function.setDoesNotReturn();
  } else if (primitive == Primitive::Clock) {
    function.setWillReturn();
  } else if (primitive == Primitive::Barrier || primitive == Primitive::GridSync ||
             primitive == Primitive::WindowSync || primitive == Primitive::Yield ||
             isWarpOperation(primitive)) {
    function.setConvergent();
  } else {
    function.setDoesNotAccessMemory();
    function.setSpeculatable();
    function.setWillReturn();
  }
}

}  // namespace

std::optional<Primitive> primitiveOf(const Value& value) {
  const auto* call = dyn_cast<CallInst>(&value);
  const Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
  if (callee == nullptr) return std::nullopt;
  StringRef name = callee->getName();
  if (!name.consume_front(prefix)) return std::nullopt;
  const auto* found = find(names, name);
  if (found == names.end()) return std::nullopt;
  return static_cast<Primitive>(found - names.begin());
}

uint32_t constantOperand(const CallInst& call, unsigned index) {
  return cast<ConstantInt>(call.getArgOperand(index))->getZExtValue();
}

bool takesLaneMask(Primitive primitive) {
  return primitive == Primitive::WarpBarrier || primitive == Primitive::Shuffle ||
         primitive == Primitive::Ballot;
}

bool isWarpOperation(Primitive primitive) {
  return takesLaneMask(primitive) || primitive == Primitive::ActiveMask ||
         primitive == Primitive::Converge || primitive == Primitive::Multiply16x8x16 ||
         primitive == Primitive::Multiply8x8x8;
}

bool synchronizes(const Value& value) {
  const std::optional<Primitive> primitive = primitiveOf(value);
  return primitive && (primitive == Primitive::Barrier || primitive == Primitive::GridSync ||
                       primitive == Primitive::WindowSync || isWarpOperation(*primitive));
}

bool usesPrimitive(const Function& function, Primitive primitive) {
  return any_of(instructions(function), [&](const Instruction& each) {
    const auto* call = dyn_cast<CallInst>(&each);
    const Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
    return callee != nullptr &&
           (primitiveOf(each) == primitive || usesPrimitive(*callee, primitive));
  });
}

CallInst* createPrimitive(IRBuilderBase& builder, Primitive primitive, Type* result,
                          ArrayRef<Value*> operands) {
  const auto types = map_to_vector(operands, [](Value* operand) { return operand->getType(); });
  FunctionCallee callee = builder.GetInsertBlock()->getModule()->getOrInsertFunction(
      (prefix + names[static_cast<size_t>(primitive)]).str(),
      FunctionType::get(result, types, false));
  auto& function = *cast<Function>(callee.getCallee());
  describeEffects(function, primitive);
  return builder.CreateCall(callee, operands);
}

CallInst* createQuery(IRBuilderBase& builder, Primitive primitive, uint32_t which) {
  CallInst* call =
      createPrimitive(builder, primitive, builder.getInt32Ty(), {builder.getInt32(which)});
  // Keeps LLVM from merging two queries into one whose operand is no longer a constant.
  call->addFnAttr(Attribute::NoMerge);
  return call;
}

Value* selectForNvidia(IRBuilderBase& builder, Value* direct, Value* portable) {
  Value* isNvidia = createQuery(builder, Primitive::PipelineConstant,
                                static_cast<uint32_t>(image::PipelineConstant::IsNvidia));
  return builder.CreateSelect(builder.CreateIsNotNull(isNvidia), direct, portable);
}

}  // namespace smelt::lower
