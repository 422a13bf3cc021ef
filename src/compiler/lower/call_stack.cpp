#include "compiler/lower/call_stack.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/lower/ir_helpers.h"
#include "compiler/lower/memory.h"
#include "compiler/lower/primitives.h"
#include "compiler/lower/variables.h"

namespace smelt::lower {
using namespace llvm;
namespace {

/// Of every frame, so that what it holds is aligned too.
constexpr Align frameAlignment = Align::Constant<16>();

/// The one copy of a function.
struct Body {
  SmallVector<AllocaInst*> parameters;
  AllocaInst* result = nullptr;
  BasicBlock* start = nullptr;
  SwitchInst* exit = nullptr;  ///< On the number of the call to return to.
};

class StackBuilder {
 public:
  StackBuilder(Function& function, uint32_t stackBytes)
      : function_(function),
        builder_(createBlock("entry")),
        layout_(function.getDataLayout()),
        stackBytes_(stackBytes) {
    stack_ =
        builder_.CreateAlloca(ArrayType::get(builder_.getInt8Ty(), stackBytes), nullptr, "stack");
    stack_->setAlignment(frameAlignment);
    top_ = builder_.CreateAlloca(builder_.getInt32Ty(), nullptr, "top");
    builder_.CreateStore(builder_.getInt32(0), top_);
    overflow_ = createBlock("overflow");
    IRBuilder<> failing(overflow_);
    callLibrary(failing, "__smelt_stack_overflow", failing.getVoidTy(),
                failing.getInt32(stackBytes));
    createPrimitive(failing, Primitive::Exit, failing.getVoidTy());
    failing.CreateUnreachable();
  }

  void build(Function& entry, ArrayRef<Function*> set) {
    BasicBlock* first = createBlock("first");
    builder_.CreateBr(first);
    builder_.SetInsertPoint(first);
    CallInst* call =
        builder_.CreateCall(&entry, SmallVector<Value*>(make_pointer_range(function_.args())));
    builder_.CreateRet(call->getType()->isVoidTy() ? nullptr : call);
    for (Function* each : set) bodies_[each] = copyBody(*each);

    SmallVector<CallInst*> calls = collect<CallInst>(function_);
    erase_if(calls, [&](CallInst* each) { return !bodies_.contains(each->getCalledFunction()); });
    for (CallInst* each : calls)
      each->getParent()->splitBasicBlock(each->getNextNode(), "returned");
    Variables variables(function_);
    const auto saved = map_to_vector(calls, [&](CallInst* each) {
      SmallVector<AllocaInst*> live = variables.liveAfter(*each->getParent());
      // The result's only user is the store to its variable.
      if (!each->use_empty()) erase(live, cast<StoreInst>(each->user_back())->getPointerOperand());
      return live;
    });
    for (const auto [number, each] : enumerate(calls)) jumpInsteadOf(*each, number, saved[number]);
    variables.restoreSsa();
    // What __restrict__ promises of one call does not hold between calls that now share their code.
    for (Instruction& instruction : instructions(function_)) instruction.setAAMetadata(AAMDNodes());
  }

 private:
  Body copyBody(Function& original) {
    Body body;
    body.start = createBlock(original.getName());
    builder_.SetInsertPoint(body.start);
    SmallVector<Value*> arguments;
    for (const Argument& parameter : original.args()) {
      body.parameters.push_back(allocate(parameter.getType()));
      arguments.push_back(builder_.CreateLoad(parameter.getType(), body.parameters.back()));
    }
    CallInst* call = builder_.CreateCall(&original, arguments);
    call->setAttributes(original.getAttributes().removeFnAttributes(call->getContext()));
    if (!call->getType()->isVoidTy()) {
      body.result = allocate(call->getType());
      builder_.CreateStore(call, body.result);
    }
    body.exit = builder_.CreateSwitch(builder_.getInt32(0), overflow_);

    const SmallVector<AllocaInst*> before = collect<AllocaInst>(function_);
    InlineFunctionInfo unused;
    InlineFunction(*call, unused, false, nullptr, /*InsertLifetime=*/false);
    SmallVector<AllocaInst*> locals = collect<AllocaInst>(function_);
    erase_if(locals, [&](AllocaInst* local) {
      return is_contained(before, local) || !local->isStaticAlloca();
    });
    moveToFrame(locals, body);
    return body;
  }

  /// Each call of a function has its own copy of what may be pointed to.
  void moveToFrame(ArrayRef<AllocaInst*> locals, const Body& body) {
    BasicBlock* rest = body.start->splitBasicBlock(body.start->begin());
    const uint64_t frameBytes = sum_of(
        map_range(locals,
                  [](AllocaInst* each) { return alignTo(localBytes(*each), frameAlignment); }),
        uint64_t{0});
    Value* place = push(*body.start, frameBytes, rest);
    for (AllocaInst* local : locals) {
      for (User* user : make_early_inc_range(local->users())) {
        if (cast<Instruction>(user)->isLifetimeStartOrEnd())
          cast<Instruction>(user)->eraseFromParent();
      }
      Value* next = at(place, alignTo(localBytes(*local), frameAlignment));
      replace(*local, std::exchange(place, next));
    }
    builder_.SetInsertPoint(body.exit);
    body.exit->setCondition(
        builder_.CreateLoad(builder_.getInt32Ty(), at(pop(frameBytes), -sizeof(uint32_t))));
  }

  void jumpInsteadOf(CallInst& call, uint32_t number, ArrayRef<AllocaInst*> saved) {
    const Body& callee = bodies_[call.getCalledFunction()];
    BasicBlock* returned = call.getParent()->getSingleSuccessor();
    callee.exit->addCase(builder_.getInt32(number), returned);
    SmallVector<Type*> types =
        map_to_vector<6>(saved, [](AllocaInst* each) { return each->getAllocatedType(); });
    const StructLayout* record = layout_.getStructLayout(StructType::get(call.getContext(), types));
    const uint64_t bytes = alignTo(record->getSizeInBytes() + sizeof(uint32_t), frameAlignment);

    BasicBlock* saving = createBlock("call");
    builder_.SetInsertPoint(saving);
    Instruction* jump = builder_.CreateBr(callee.start);
    Value* frame = push(*call.getParent(), bytes, saving);
    builder_.SetInsertPoint(jump);
    builder_.CreateStore(builder_.getInt32(number), at(frame, bytes - sizeof(uint32_t)));
    for (const auto [i, variable] : enumerate(saved))
      copy(types[i], variable, at(frame, record->getElementOffset(i)));
    for (const auto [argument, parameter] : zip(call.args(), callee.parameters))
      builder_.CreateStore(argument, parameter);

    builder_.SetInsertPoint(&returned->front());
    frame = pop(bytes);
    for (const auto [i, variable] : enumerate(saved))
      copy(types[i], at(frame, record->getElementOffset(i)), variable);
    for (User* user : make_early_inc_range(call.users())) {
      copy(call.getType(), callee.result, cast<StoreInst>(user)->getPointerOperand());
      cast<StoreInst>(user)->eraseFromParent();
    }
    call.eraseFromParent();
  }

  /// Makes `block` end by reserving stack and going on to `next`, and returns what it reserved.
  Value* push(BasicBlock& block, uint64_t bytes, BasicBlock* next) {
    block.getTerminator()->eraseFromParent();
    builder_.SetInsertPoint(&block);
    Value* old = builder_.CreateLoad(builder_.getInt32Ty(), top_);
    Value* top = builder_.CreateAdd(old, builder_.getInt32(bytes));
    builder_.CreateStore(top, top_);
    builder_.SetInsertPoint(builder_.CreateCondBr(
        builder_.CreateICmpUGT(top, builder_.getInt32(stackBytes_)), overflow_, next));
    return builder_.CreatePtrAdd(stack_, old);
  }

  Value* pop(uint64_t bytes) {
    Value* top = builder_.CreateSub(builder_.CreateLoad(builder_.getInt32Ty(), top_),
                                    builder_.getInt32(bytes));
    builder_.CreateStore(top, top_);
    return builder_.CreatePtrAdd(stack_, top);
  }

  Value* at(Value* frame, uint64_t offset) {
    return builder_.CreatePtrAdd(frame, builder_.getInt64(offset));
  }

  void copy(Type* type, Value* from, Value* to) {
    builder_.CreateStore(builder_.CreateLoad(type, from), to);
  }

  AllocaInst* allocate(Type* type) { return IRBuilder<>(stack_).CreateAlloca(type); }

  BasicBlock* createBlock(const Twine& name) {
    return BasicBlock::Create(function_.getContext(), name, &function_);
  }

  Function& function_;
  IRBuilder<> builder_;
  const DataLayout& layout_;
  uint32_t stackBytes_;
  AllocaInst* stack_;
  AllocaInst* top_;
  BasicBlock* overflow_;
  DenseMap<Function*, Body> bodies_;
};

}  // namespace

Function* runOnCallStack(Function& entry, ArrayRef<Function*> set, uint32_t stackBytes) {
  Function* function = Function::Create(entry.getFunctionType(), GlobalValue::InternalLinkage,
                                        entry.getName() + ".stacked", entry.getParent());
  function->setConvergent();
  StackBuilder(*function, stackBytes).build(entry, set);
  return function;
}

}  // namespace smelt::lower
