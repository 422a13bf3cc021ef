#include "compiler/emit/cpu/kernel.h"

#include "compiler/emit/cpu/pauses.h"
#include "compiler/emit/cpu/traversal.h"
#include "compiler/emit/cpu/values.h"
#include "image/launch_abi.h"

namespace smelt::cpu {
namespace {

using namespace llvm;

constexpr unsigned maxThreads = 1024;
/// In blocks. The threads of a joined row must be counted in 32 bits.
constexpr unsigned longestRun = 1 << 20;
constexpr unsigned batchThreads = 2048;

class KernelEmitter {
 public:
  KernelEmitter(Output& output, Function& function, const shader::Function& kernel,
                Traversal traversal)
      : kernel_(kernel),
        group_(emitThreadGroup(output, kernel, traversal.width)),
        order_(traversal.order),
        worker_(function.getArg(0)),
        lanes_(output, function, traversal.width),
        builder_(lanes_.builder),
        arguments_(GroupParameter::Count, builder_.getInt32(0)) {
    arguments_[GroupParameter::Worker] = worker_;
    arguments_[GroupParameter::Frame] = ConstantPointerNull::get(builder_.getPtrTy());
  }

  void emit() {
    measureBlock();
    if (group_.frameBytes) reserveFrames();
    Value* begin = lanes_.function.getArg(1);
    Value* end = lanes_.function.getArg(2);
    if (order_ == Order::Blocks || order_ == Order::Batches) {
      forEachGridRow(begin, end, [&](Value* first, Value* count) { runBlocks(first, count); });
    } else {
      forEachPiece(begin, end, builder_.CreateMul(gridDim(0), gridDim(1)),
                   [&](Value* from, Value* to) { runRows(from, to); });
    }
    builder_.CreateRetVoid();
    lanes_.finish();
  }

 private:
  void runBlocks(Value* first, Value* count) {
    if (!group_.frameBytes)
      return forEachBlock(first, count, [&] { forEachRow([&] { runRow(); }); });
    lanes_.loop(builder_.getInt32(0), count, [&](Value* done) {
      Value* blocks = blocksAtOnce_;
      if (order_ == Order::Batches) blocks = lesser(blocks, builder_.CreateSub(count, done));
      takeTurnsUntilDone(builder_.CreateAdd(first, done), blocks);
      return builder_.CreateAdd(done, blocks);
    });
  }

  /// Runs the threads of blocks in one plane of the grid, in the order of their places in space.
  void runRows(Value* begin, Value* end) {
    forEachThreadIndex(2, [&] {
      forEachGridRow(begin, end, [&](Value* first, Value* count) {
        forEachThreadIndex(1, [&] {
          if (order_ == Order::Rows) return forEachBlock(first, count, [&] { runRow(); });
          arguments_[GroupParameter::BlockIndex] = first;
          runInSpans(builder_.CreateMul(size_[0], count));
        });
      });
    });
  }

  void runRow() {
    forEachGroupOfRow([&] { callGroup(); });
  }

  /// To warps, a block is one long row.
  void measureBlock() {
    size_ = {loadThreadCount(builder_, worker_), builder_.getInt32(1), builder_.getInt32(1)};
    if (!staysInRow(lanes_.width)) return;
    for (const uint64_t axis : {0, 1, 2}) size_.at(axis) = loadBlockDim(builder_, worker_, axis);
  }

  void reserveFrames() {
    Value* groups =
        builder_.CreateUDiv(builder_.CreateAdd(size_[0], builder_.getInt32(lanes_.width - 1)),
                            builder_.getInt32(lanes_.width));
    groups = builder_.CreateMul(groups, builder_.CreateMul(size_[1], size_[2]));
    blocksAtOnce_ = builder_.getInt32(1);
    if (order_ == Order::Batches) {
      // Rounded up, which leaves it within maxThreads groups.
      Value* others =
          builder_.CreateUDiv(builder_.getInt32(batchThreads / lanes_.width - 1), groups);
      blocksAtOnce_ = builder_.CreateAdd(blocksAtOnce_, others);
    }
    groupCount_ = widen(builder_.CreateMul(groups, blocksAtOnce_));
    pauses_ = lanes_.allocate(ArrayType::get(builder_.getInt32Ty(), maxThreads), "pauses");
    Type* pointer = builder_.getPtrTy();
    Value* reserve =
        loadFixed(builder_, pointer, worker_, offsetof(image::CpuWorker, reserveScratch));
    frames_ =
        builder_.CreateCall(FunctionType::get(pointer, {pointer, builder_.getInt64Ty()}, false),
                            reserve, {worker_, frameOffset(groupCount_)});
  }

  Value* frameOffset(Value* group) {
    return builder_.CreateMul(group, builder_.getInt64(*group_.frameBytes));
  }

  Value* gridDim(uint64_t axis) {
    return widen(loadArgument(builder_, builder_.getInt32Ty(), worker_,
                              offsetof(image::LaunchHeader, gridDim) + (axis * sizeof(uint32_t))));
  }

  /// Cuts a range of blocks at each multiple of `period`, and after `longestRun` blocks.
  void forEachPiece(Value* begin, Value* end, Value* period,
                    function_ref<void(Value*, Value*)> body) {
    lanes_.loop(begin, end, [&](Value* from) {
      Value* left = builder_.CreateSub(period, builder_.CreateURem(from, period));
      Value* to =
          lesser(builder_.CreateAdd(from, lesser(left, builder_.getInt64(longestRun))), end);
      body(from, to);
      return to;
    });
  }

  /// Gives `body` the first blockIdx.x and the count of each run of blocks in a row of the grid.
  void forEachGridRow(Value* begin, Value* end, function_ref<void(Value*, Value*)> body) {
    Value* columns = gridDim(0);
    Value* rows = gridDim(1);
    forEachPiece(begin, end, columns, [&](Value* from, Value* to) {
      Value* row = builder_.CreateUDiv(from, columns);
      arguments_[GroupParameter::BlockIndex + 1] = narrow(builder_.CreateURem(row, rows));
      arguments_[GroupParameter::BlockIndex + 2] = narrow(builder_.CreateUDiv(row, rows));
      Value* first = narrow(builder_.CreateURem(from, columns));
      body(first, narrow(builder_.CreateSub(to, from)));
    });
  }

  void forEachBlock(Value* first, Value* count, function_ref<void()> body) {
    if (count == builder_.getInt32(1)) {
      arguments_[GroupParameter::BlockIndex] = first;
      return body();
    }
    lanes_.repeat(first, builder_.CreateAdd(first, count), 1,
                  [&](Value* x) { forEachBlock(x, builder_.getInt32(1), body); });
  }

  void forEachThreadIndex(unsigned axis, function_ref<void()> body) {
    lanes_.repeat(builder_.getInt32(0), size_.at(axis), 1, [&](Value* index) {
      arguments_[GroupParameter::ThreadIndex + axis] = index;
      body();
    });
  }

  void forEachRow(function_ref<void()> body) {
    forEachThreadIndex(2, [&] { forEachThreadIndex(1, body); });
  }

  void forEachGroupOfRow(function_ref<void()> body) {
    lanes_.repeat(builder_.getInt32(0), size_[0], lanes_.width, [&](Value* x) {
      placeGroup(x, size_[0]);
      body();
    });
  }

  void placeGroup(Value* x, Value* rowLength) {
    Value* count = lesser(builder_.CreateSub(rowLength, x), builder_.getInt32(lanes_.width));
    Value* absent = builder_.CreateShl(builder_.getInt64(~uint64_t{0}), widen(count));
    arguments_[GroupParameter::Mask] =
        builder_.CreateNot(builder_.CreateTrunc(absent, lanes_.maskType()));
    arguments_[GroupParameter::ThreadIndex] = x;
    Value* row = builder_.CreateAdd(
        builder_.CreateMul(arguments_[GroupParameter::ThreadIndex + 2], size_[1]),
        arguments_[GroupParameter::ThreadIndex + 1]);
    arguments_[GroupParameter::Rank] = builder_.CreateAdd(builder_.CreateMul(row, size_[0]), x);
  }

  /// The ordinary code takes only the groups in which a span ends.
  void runInSpans(Value* rowLength) {
    Function* span = emitSpan(lanes_.output, kernel_);
    arguments_[GroupParameter::Mask] = PoisonValue::get(lanes_.maskType());
    lanes_.loop(builder_.getInt32(0), rowLength, [&](Value* x) {
      arguments_[GroupParameter::ThreadIndex] = x;
      arguments_[GroupParameter::LeftInRow] = builder_.CreateSub(rowLength, x);
      x = builder_.CreateAdd(x, builder_.CreateCall(span, arguments_));
      const auto runOneGroup = [&] {
        placeGroup(x, rowLength);
        callGroup();
        return builder_.CreateAdd(x, builder_.getInt32(lanes_.width));
      };
      return lanes_.choose(builder_.CreateICmpULT(x, rowLength), runOneGroup, [&] { return x; });
    });
  }

  Value* callGroup() { return builder_.CreateCall(group_.function, arguments_); }

  /// In each turn, every group that may go on runs up to its next pause.
  void takeTurnsUntilDone(Value* firstBlock, Value* blocks) {
    Type* word = builder_.getInt32Ty();
    Value* done = builder_.getInt32(finished);
    static_assert(notStarted == 0);
    builder_.CreateMemSet(pauses_, builder_.getInt8(0),
                          builder_.CreateMul(groupCount_, builder_.getInt64(sizeof(uint32_t))),
                          MaybeAlign());
    lanes_.loop(builder_.getInt32(notStarted), done, [&](Value* earliestBefore) {
      Value* barrier = builder_.getInt32(firstBarrier);
      Value* firstHeld =
          builder_.CreateSelect(builder_.CreateICmpULT(earliestBefore, barrier), barrier, done);
      Value* earliest = lanes_.declare(done, "earliest");
      Value* counter = lanes_.declare(builder_.getInt64(0), "group");
      const auto takeTurn = [&] {
        Value* group = builder_.CreateLoad(builder_.getInt64Ty(), counter);
        builder_.CreateStore(builder_.CreateAdd(group, builder_.getInt64(1)), counter);
        Value* slot = builder_.CreateGEP(word, pauses_, group);
        Value* last = builder_.CreateLoad(word, slot);
        arguments_[GroupParameter::Pause] = last;
        arguments_[GroupParameter::Frame] = builder_.CreatePtrAdd(frames_, frameOffset(group));
        Value* next = lanes_.choose(
            builder_.CreateICmpULT(last, firstHeld), [&] { return callGroup(); },
            [&] { return last; });
        builder_.CreateStore(next, slot);
        builder_.CreateStore(lesser(builder_.CreateLoad(word, earliest), next), earliest);
      };
      forEachBlock(firstBlock, blocks, [&] { forEachRow([&] { forEachGroupOfRow(takeTurn); }); });
      return builder_.CreateLoad(word, earliest);
    });
  }

  Value* widen(Value* word) { return builder_.CreateZExt(word, builder_.getInt64Ty()); }
  Value* narrow(Value* wide) { return builder_.CreateTrunc(wide, builder_.getInt32Ty()); }
  Value* lesser(Value* left, Value* right) {
    return builder_.CreateBinaryIntrinsic(Intrinsic::umin, left, right);
  }

  const shader::Function& kernel_;
  ThreadGroup group_;
  Order order_;
  Value* worker_;
  Lanes lanes_;
  IRBuilder<>& builder_;
  SmallVector<Value*> arguments_;  ///< For the group's function.
  std::array<Value*, 3> size_ = {};
  Value* blocksAtOnce_ = nullptr;
  Value* groupCount_ = nullptr;  ///< Of those blocks.
  Value* pauses_ = nullptr;      ///< The last of each group.
  Value* frames_ = nullptr;
};

}  // namespace

Function* emitKernel(Output& output, const shader::Function& kernel) {
  const Traversal traversal = chooseTraversal(kernel, output.processor);
  IRBuilder<> types(output.module.getContext());
  Function* function =
      output.createFunction(kernel.name + ".cpu", types.getVoidTy(),
                            {types.getPtrTy(), types.getInt64Ty(), types.getInt64Ty()});
  KernelEmitter(output, *function, kernel, traversal).emit();
  return function;
}

}  // namespace smelt::cpu
