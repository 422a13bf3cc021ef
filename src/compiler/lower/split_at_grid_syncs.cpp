#include "compiler/lower/split_at_grid_syncs.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SCCIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/SSAUpdater.h>

#include "compiler/llvm_passes.h"
#include "compiler/lower/divergence.h"
#include "compiler/lower/expand_memory_intrinsics.h"
#include "compiler/lower/ir_helpers.h"
#include "compiler/lower/layout_shared.h"
#include "compiler/lower/make_reducible.h"
#include "compiler/lower/pointer_spaces.h"
#include "compiler/lower/primitives.h"
#include "compiler/source_error.h"
#include "image/launch_abi.h"

namespace smelt::lower {
using namespace llvm;
namespace {

using image::GridPhase;

constexpr Align recordAlignment = Align::Constant<16>();

bool isWindowSync(const CallInst* call) { return primitiveOf(*call) == Primitive::WindowSync; }

SmallVector<CallInst*> collectGridSyncs(Function& function) {
  return filter_to_vector(collect<CallInst>(function), [](const CallInst* call) {
    return primitiveOf(*call) == Primitive::GridSync || isWindowSync(call);
  });
}

/// The most phases that a launch can have; 0 if a sync is in a loop.
uint32_t countPhases(Function& kernel, ArrayRef<CallInst*> syncs) {
  DenseMap<const BasicBlock*, uint32_t> phasesFrom;
  for (auto cycle = scc_begin(&kernel); !cycle.isAtEnd(); ++cycle) {
    const auto own = static_cast<uint32_t>(
        count_if(syncs, [&](CallInst* sync) { return is_contained(*cycle, sync->getParent()); }));
    if (own != 0 && cycle.hasCycle()) return 0;
    uint32_t later = 1;
    for (const BasicBlock* block : *cycle) {
      for (const BasicBlock* next : successors(block))
        later = std::max(later, phasesFrom.lookup(next));
    }
    for (const BasicBlock* block : *cycle) phasesFrom[block] = own + later;
  }
  return phasesFrom[&kernel.getEntryBlock()];
}

bool isRecomputable(const Instruction& value) {
  const auto isEarly = [](const Value* operand) {
    return !isa<Instruction>(operand) || cast<Instruction>(operand)->getParent()->isEntryBlock();
  };
  if (isa<PHINode>(value) || !all_of(value.operands(), isEarly)) return false;
  if (const auto* load = dyn_cast<LoadInst>(&value))
    return load->getPointerAddressSpace() == static_cast<unsigned>(Space::Argument);
  return isa<AllocaInst>(value) || isSafeToSpeculativelyExecute(&value);
}

/// Leaves in the entry block just what every phase can compute again, which then needs no saving.
void isolateRecomputable(Function& kernel) {
  BasicBlock& entry = kernel.getEntryBlock();
  entry.splitBasicBlock(entry.begin(), "first.phase");
  for (Instruction* value : collectInOrder(kernel)) {
    if (isRecomputable(*value)) value->moveBefore(entry.getTerminator()->getIterator());
  }
}

SmallSetVector<BasicBlock*, 16> blocksWhereLiveIn(Instruction& value) {
  SmallSetVector<BasicBlock*, 16> live;
  const auto reach = [&](BasicBlock* block) {
    if (block != value.getParent()) live.insert(block);
  };
  for (const Use& use : value.uses()) {
    auto* phi = dyn_cast<PHINode>(use.getUser());
    reach(phi != nullptr ? phi->getIncomingBlock(use)
                         : cast<Instruction>(use.getUser())->getParent());
  }
  for (size_t i = 0; i < live.size(); ++i) for_each(predecessors(live[i]), reach);
  return live;
}

/// The saved state of a block or of a thread.
struct Record {
  uint64_t bytes = 0;
  Value* start = nullptr;

  uint64_t reserve(uint64_t size, Align alignment = recordAlignment) {
    const uint64_t offset = alignTo(bytes, alignment);
    bytes = offset + size;
    return offset;
  }
};

/// A place in a record.
struct Field {
  Record* record = nullptr;
  uint64_t offset = 0;
};

struct SavedValue {
  Instruction* value = nullptr;
  Field field;
  std::optional<Space> space;   ///< Of a pointer, if it can be saved as an integer.
  AllocaInst* array = nullptr;  ///< Into which a local pointer points.
  SmallVector<size_t> syncs;    ///< Those across which it is live.
};

class Splitter {
 public:
  explicit Splitter(Function& kernel)
      : kernel_(kernel), builder_(kernel.getContext()), syncs_(collectGridSyncs(kernel)) {}

  void run(image::Kernel& description) {
    description.gridPhases = countPhases(kernel_, syncs_);
    description.runsInWindows = isWindowSync(syncs_.front());
    isolateRecomputable(kernel_);
    for (CallInst* sync : syncs_)
      resumes_.push_back(sync->getParent()->splitBasicBlock(sync->getNextNode(), "next.phase"));
    plan();
    description.gridBytesPerBlock = block_.reserve(0);
    description.gridBytesPerThread = thread_.reserve(0);
    locateState(description.argumentBytes);
    description.argumentBytes += sizeof(GridPhase);

    SwitchInst* choice = wake();
    for (size_t i = 0; i < syncs_.size(); ++i) choice->addCase(builder_.getInt32(i), cutAt(i));
    for (const SavedValue& saved : values_) carry(saved);
    eraseAll(SmallVector<Instruction*>(syncs_.begin(), syncs_.end()));
  }

 private:
  /// What all threads share is saved once, so that later passes can still tell that they share it.
  void plan() {
    const Divergence divergence(kernel_, Divergence::Scope::Block);
    const PointerSpaces spaces(kernel_);
    const DataLayout& layout = kernel_.getDataLayout();
    isPartial_ = any_of(syncs_, [&](CallInst* sync) { return divergence.isPartial(*sync); });
    Record& common = isPartial_ ? thread_ : block_;
    stop_ = {&common, common.reserve(2 * sizeof(uint32_t))};
    for (GlobalVariable* variable : sharedVariables(kernel_)) {
      if (!variable->isDeclaration())
        shared_[variable] = block_.reserve(layout.getTypeAllocSize(variable->getValueType()));
    }
    for (Instruction* value : collect(kernel_)) {
      if (auto* local = dyn_cast<AllocaInst>(value))
        locals_[local] = thread_.reserve(localBytes(*local));
      if (value->getParent()->isEntryBlock()) continue;
      SavedValue saved = {.value = value};
      const auto live = blocksWhereLiveIn(*value);
      for (const auto [index, resume] : enumerate(resumes_)) {
        if (live.contains(resume)) saved.syncs.push_back(index);
      }
      if (saved.syncs.empty()) continue;
      Type* type = value->getType();
      Record& record = divergence.differs(*value) ? thread_ : common;
      saved.field = {&record,
                     record.reserve(layout.getTypeAllocSize(type), layout.getABITypeAlign(type))};
      if (type->isPointerTy()) findTarget(saved, spaces);
      values_.push_back(std::move(saved));
    }
  }

  static void findTarget(SavedValue& pointer, const PointerSpaces& spaces) {
    const Space first = spaces.of(pointer.value).front();
    const bool isOffset = spaces.of(pointer.value).size() == 1 && !spaces.mayBeNull(pointer.value);
    pointer.array = dyn_cast<AllocaInst>(getUnderlyingObject(pointer.value, 0));
    if (first == Space::Global || (first == Space::Shared && isOffset) || pointer.array != nullptr)
      pointer.space = first;
  }

  void locateState(uint64_t parameter) {
    builder_.SetInsertPoint(kernel_.getEntryBlock().getTerminator());
    Type* word = builder_.getInt32Ty();
    Type* wide = builder_.getInt64Ty();
    state_ = loadArgument(builder_, builder_.getPtrTy(), parameter + offsetof(GridPhase, state));
    phase_ = loadArgument(builder_, word, parameter + offsetof(GridPhase, number));
    dynamicBytes_ =
        loadArgument(builder_, word, parameter + offsetof(GridPhase, dynamicSharedBytes));

    Value* number = builder_.getInt32(0);
    for (const uint32_t axis : {2, 1, 0}) {
      Value* extent = loadArgument(
          builder_, word, offsetof(image::LaunchHeader, gridDim) + (axis * sizeof(uint32_t)));
      Value* passed = builder_.CreateMul(number, extent);
      number = builder_.CreateAdd(passed, createQuery(builder_, Primitive::BlockIndex, axis));
    }
    if (isWindowSync(syncs_.front()))
      number = builder_.CreateURem(number, builder_.getInt32(image::windowBlocks));
    const auto times = [&](Value* count, Value* bytes) {
      return builder_.CreateMul(builder_.CreateZExt(count, wide), bytes);
    };
    Value* threads = createQuery(builder_, Primitive::PipelineConstant,
                                 static_cast<uint32_t>(image::PipelineConstant::ThreadsPerBlock));
    Value* threadBytes = builder_.getInt64(thread_.bytes);
    Value* dynamic = builder_.CreateAnd(
        builder_.CreateAdd(builder_.CreateZExt(dynamicBytes_, wide), builder_.getInt64(15)), -16);
    Value* ownBytes = builder_.CreateAdd(dynamic, builder_.getInt64(block_.bytes));
    Value* stride = builder_.CreateAdd(ownBytes, times(threads, threadBytes));
    block_.start = builder_.CreatePtrAdd(
        builder_.CreatePtrAdd(state_, builder_.getInt64(image::gridStateHeaderBytes)),
        times(number, stride));
    Value* rank = createPrimitive(builder_, Primitive::ThreadRank, word);
    thread_.start =
        builder_.CreatePtrAdd(block_.start, builder_.CreateAdd(ownBytes, times(rank, threadBytes)));
  }

  /// Returns the choice of where to resume. A thread that did not pause in the last phase is done.
  SwitchInst* wake() {
    BasicBlock* waking = createBlock("wake");
    BasicBlock* resuming = createBlock("resume");
    BasicBlock* done = createBlock("done");
    Instruction* start = kernel_.getEntryBlock().getTerminator();
    builder_.CreateCondBr(builder_.CreateIsNull(phase_), start->getSuccessor(0), waking);
    builder_.SetInsertPoint(&start->getSuccessor(0)->front());
    builder_.CreateStore(builder_.getInt32(0), at(stop_));
    start->eraseFromParent();
    builder_.SetInsertPoint(done);
    builder_.CreateRetVoid();

    builder_.SetInsertPoint(waking);
    copyShared(Direction::Restore);
    createPrimitive(builder_, Primitive::Barrier, builder_.getVoidTy());
    Value* awaited = builder_.CreateLoad(builder_.getInt32Ty(), at(stop_));
    builder_.CreateCondBr(builder_.CreateICmpEQ(awaited, phase_), resuming, done);
    builder_.SetInsertPoint(resuming);
    copyLocals(Direction::Restore);
    return builder_.CreateSwitch(
        builder_.CreateLoad(builder_.getInt32Ty(), at(stop_, sizeof(uint32_t))), done);
  }

  /// Returns the block that resumes there.
  BasicBlock* cutAt(size_t index) {
    CallInst* sync = syncs_[index];
    builder_.SetInsertPoint(sync);
    createPrimitive(builder_, Primitive::Barrier, builder_.getVoidTy());
    copyShared(Direction::Save);
    copyLocals(Direction::Save);
    Value* next = builder_.CreateAdd(phase_, builder_.getInt32(1));
    builder_.CreateStore(next, state_);
    builder_.CreateStore(next, at(stop_));
    builder_.CreateStore(builder_.getInt32(index), at(stop_, sizeof(uint32_t)));
    sync->getParent()->getTerminator()->eraseFromParent();
    builder_.SetInsertPoint(sync->getParent());
    builder_.CreateRetVoid();

    BasicBlock* restoring = createBlock("restore");
    builder_.SetInsertPoint(restoring);
    builder_.CreateBr(resumes_[index]);
    return restoring;
  }

  void carry(const SavedValue& saved) {
    Instruction* value = saved.value;
    SSAUpdater updater;
    updater.Initialize(value->getType(), value->getName());
    updater.AddAvailableValue(value->getParent(), value);
    for (const size_t index : saved.syncs) {
      builder_.SetInsertPoint(syncs_[index]);
      Value* packed = pack(saved);
      builder_.CreateStore(packed, at(saved.field));
      BasicBlock* restoring = resumes_[index]->getSinglePredecessor();
      builder_.SetInsertPoint(restoring->getTerminator());
      updater.AddAvailableValue(
          restoring, unpack(saved, builder_.CreateLoad(packed->getType(), at(saved.field))));
    }
    for (Use* use : to_vector(make_pointer_range(value->uses()))) {
      const auto* user = cast<Instruction>(use->getUser());
      if (isa<PHINode>(user) || user->getParent() != value->getParent()) updater.RewriteUse(*use);
    }
  }

  /// A pointer is saved in a way that still shows where it points.
  Value* pack(const SavedValue& saved) {
    if (!saved.space) return saved.value;
    if (saved.space == Space::Global) return asInteger(builder_, saved.value);
    const auto offsetOf = [&](Value* pointer) {
      return builder_.CreateTrunc(asInteger(builder_, pointer), builder_.getInt32Ty());
    };
    Value* offset = offsetOf(saved.value);
    return saved.array != nullptr ? builder_.CreateSub(offset, offsetOf(saved.array)) : offset;
  }

  Value* unpack(const SavedValue& saved, Value* packed) {
    if (!saved.space) return packed;
    if (saved.array != nullptr) return builder_.CreatePtrAdd(saved.array, packed);
    Type* inSpace = builder_.getPtrTy(static_cast<unsigned>(*saved.space));
    return builder_.CreateAddrSpaceCast(builder_.CreateIntToPtr(packed, inSpace),
                                        saved.value->getType());
  }

  enum class Direction : uint8_t { Save, Restore };

  void copyShared(Direction direction) {
    const bool saves = direction == Direction::Save;
    // Some threads may have ended by a save, and then each of the rest copies everything.
    Value* together = builder_.getInt32(saves && isPartial_ ? 0 : 1);
    for (GlobalVariable* variable : sharedVariables(kernel_)) {
      const bool isDynamic = variable->isDeclaration();
      const uint64_t size = kernel_.getDataLayout().getTypeAllocSize(variable->getValueType());
      Value* live = builder_.CreateAddrSpaceCast(variable, builder_.getPtrTy());
      Value* kept = at({&block_, isDynamic ? block_.bytes : shared_[variable]});
      callLibrary(builder_,
                  isDynamic || size % 4 == 0 ? "__smelt_copy_words" : "__smelt_copy_bytes",
                  builder_.getVoidTy(),
                  {saves ? kept : live, saves ? live : kept,
                   isDynamic ? dynamicBytes_ : builder_.getInt32(size), together});
    }
  }

  void copyLocals(Direction direction) {
    for (const auto& [local, offset] : locals_) {
      Value* to = at({&thread_, offset});
      Value* from = local;
      if (direction == Direction::Restore) std::swap(to, from);
      const Align alignment = std::min(local->getAlign(), recordAlignment);
      builder_.CreateMemCpy(to, alignment, from, alignment, localBytes(*local));
    }
  }

  Value* at(Field field, uint64_t further = 0) {
    return builder_.CreatePtrAdd(field.record->start, builder_.getInt64(field.offset + further));
  }

  BasicBlock* createBlock(const Twine& name) {
    return BasicBlock::Create(kernel_.getContext(), name, &kernel_);
  }

  Function& kernel_;
  IRBuilder<> builder_;
  SmallVector<CallInst*> syncs_;
  SmallVector<BasicBlock*> resumes_;
  bool isPartial_ = false;
  Record block_;
  Record thread_;
  Field stop_;  ///< The phase that resumes, and the sync at which it does.
  SmallVector<SavedValue, 0> values_;
  MapVector<GlobalVariable*, uint64_t> shared_;
  MapVector<AllocaInst*, uint64_t> locals_;
  Value* state_ = nullptr;
  Value* phase_ = nullptr;
  Value* dynamicBytes_ = nullptr;
};

}  // namespace

Error splitAtGridSyncs(Module& module, Context& context) {
  const auto kernels = filter_to_vector(make_pointer_range(module), [](Function* function) {
    return isKernel(*function) && !collectGridSyncs(*function).empty();
  });
  if (kernels.empty()) return Error::success();
  // The form that Divergence needs.
  if (Error error =
          runLlvmPasses(module, *context.machine, "function(lower-switch,loop-simplify,lcssa)"))
    return error;
  for (Function* kernel : kernels) {
    if (!all_equal(map_range(collectGridSyncs(*kernel), isWindowSync)))
      return errorAt(*kernel, "a kernel cannot both synchronise its grid and use CUB's look-back");
    Splitter(*kernel).run(context.factsOf(*kernel).kernel);
    expandMemoryIntrinsics(*kernel, context);
    // A phase may begin in the middle of a loop.
    makeReducible(*kernel, context);
  }
  return Error::success();
}

}  // namespace smelt::lower
