#include "compiler/lower/pool_locals.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>

#include "compiler/lower/ir_helpers.h"
#include "compiler/lower/memory.h"

namespace smelt::lower {
using namespace llvm;
namespace {

constexpr StringLiteral poolMark = "smelt.pool";

bool staysPrivate(AllocaInst* local) {
  SmallSetVector<Value*, 16> pointers;
  pointers.insert(local);
  SmallVector<User*> combiners;
  for (size_t i = 0; i < pointers.size(); ++i) {
    for (Use& use : pointers[i]->uses()) {
      auto* user = cast<Instruction>(use.getUser());
      if (accessedPointer(*user) == &use) continue;
      if (!isa<GetElementPtrInst, AddrSpaceCastInst, PHINode, SelectInst, ICmpInst>(user))
        return false;
      combiners.push_back(user);
      if (!isa<ICmpInst>(user)) pointers.insert(user);
    }
  }
  const auto isOwn = [&](Value* operand) {
    return !operand->getType()->isPointerTy() || isa<UndefValue>(operand) ||
           pointers.contains(operand);
  };
  return all_of(combiners, [&](User* user) { return all_of(user->operands(), isOwn); });
}

}  // namespace

void poolLocals(Function& function, Context& context) {
  SmallVector<AllocaInst*> pooled = collect<AllocaInst>(function);
  erase_if(pooled, staysPrivate);
  if (pooled.empty()) return;

  IRBuilder<> builder(&function.getEntryBlock().front());
  AllocaInst* pool = builder.CreateAlloca(builder.getInt8Ty(), nullptr, "pool");
  pool->setMetadata(poolMark, MDNode::get(function.getContext(), {}));
  pool->setAlignment(Align(16));
  uint64_t size = 0;
  for (AllocaInst* local : pooled) {
    // Programs cast arrays to vectors, which works with nvcc's generous alignment.
    const uint64_t offset = alignTo(size, std::max(local->getAlign(), Align(16)));
    size = offset + std::max<uint64_t>(localBytes(*local), 1);
    builder.SetInsertPoint(local);
    replace(*local, builder.CreatePtrAdd(pool, builder.getInt64(offset)));
  }
  pool->setAllocatedType(ArrayType::get(builder.getInt8Ty(), size));
}

Value* localArrayOf(Function& function, Value* pointer) {
  SmallVector<const Value*> objects;
  getUnderlyingObjects(pointer, objects, nullptr, /*MaxLookup=*/0);
  erase_if(objects, IsaPred<UndefValue>);
  for (Instruction& local : function.getEntryBlock()) {
    const bool isOnlyObject = objects.size() == 1 && objects.front() == &local;
    if (isOnlyObject && isa<AllocaInst>(local)) return &local;
  }
  return &*find_if(function.getEntryBlock(),
                   [](const Instruction& local) { return local.hasMetadata(poolMark); });
}

}  // namespace smelt::lower
