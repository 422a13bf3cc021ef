#include <bit>

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

#include "shader/abi.h"
#include "shader/compiler/passes.h"

namespace standin::shader::compiler {
namespace {

using namespace llvm;

std::optional<TypeSize> sizeOfVariable(const Value& object, const DataLayout& layout) {
  if (const auto* local = dyn_cast<AllocaInst>(&object)) return local->getAllocationSize(layout);
  if (const auto* global = dyn_cast<GlobalVariable>(&object)) {
    return layout.getTypeAllocSize(global->getValueType());
  }
  return std::nullopt;
}

void checkBounds(Instruction& access, Value* address, Value* bytes, Value* object, uint64_t limit) {
  IRBuilder<> builder(&access);
  Type* word = builder.getInt64Ty();
  APInt known(64, 0);
  Value* offset =
      address->stripAndAccumulateConstantOffsets(access.getDataLayout(), known, true) == object
          ? builder.getInt(known)
          : builder.CreateSub(builder.CreatePtrToInt(address, word),
                              builder.CreatePtrToInt(object, word));
  Value* end = builder.getInt64(limit);
  faultIf(builder.CreateOr(builder.CreateICmpUGT(bytes, end),
                           builder.CreateICmpUGT(offset, builder.CreateSub(end, bytes))),
          access, "access outside a thread or program-scope variable");
}

void check(Use& address, Value* length, Align alignment, bool writes) {
  auto& access = cast<Instruction>(*address.getUser());
  IRBuilder<> builder(&access);
  Value* bytes = builder.CreateZExt(length, builder.getInt64Ty());
  Value* object = getUnderlyingObject(address);
  if (const auto limit = sizeOfVariable(*object, access.getDataLayout())) {
    checkBounds(access, address, bytes, object, *limit);
    return;
  }
  const auto space = static_cast<abi::Space>(address->getType()->getPointerAddressSpace());
  if (space == abi::Space::Thread) return;
  const abi::Access description{lineOf(access), static_cast<uint8_t>(alignment.value() - 1), space,
                                writes, access.isAtomic() || access.isVolatile()};
  Value* host = callHost(builder, "reach", builder.getPtrTy(),
                         {builder.CreatePtrToInt(address, builder.getInt64Ty()), bytes,
                          builder.getInt64(std::bit_cast<uint64_t>(description))});
  address.set(builder.CreateAddrSpaceCast(host, address->getType()));
}

template <typename Access>
void checkIf(Instruction& instruction, function_ref<Value*(Access&)> valueOf) {
  auto* access = dyn_cast<Access>(&instruction);
  if (access == nullptr) return;
  const uint64_t bytes = access->getDataLayout().getTypeStoreSize(valueOf(*access)->getType());
  check(access->getOperandUse(Access::getPointerOperandIndex()),
        IRBuilder<>(access).getInt64(bytes), access->getAlign(), !isa<LoadInst>(access));
}

}  // namespace

void checkAccesses(Module& module) {
  for (Instruction* instruction : instructionsOf(module)) {
    checkIf<LoadInst>(*instruction, [](auto& load) { return &load; });
    checkIf<StoreInst>(*instruction, [](auto& store) { return store.getValueOperand(); });
    checkIf<AtomicRMWInst>(*instruction, [](auto& update) { return &update; });
    checkIf<AtomicCmpXchgInst>(*instruction, [](auto& swap) { return swap.getCompareOperand(); });
    if (auto* copy = dyn_cast<MemTransferInst>(instruction)) {
      check(copy->getRawSourceUse(), copy->getLength(), copy->getSourceAlign().valueOrOne(), false);
    }
    if (auto* fill = dyn_cast<MemIntrinsic>(instruction)) {
      check(fill->getRawDestUse(), fill->getLength(), fill->getDestAlign().valueOrOne(), true);
    }
    const Instruction* previous = instruction->getPrevNode();
    if (isa<UnreachableInst>(instruction) && !(previous && isHostCall(*previous, "fault"))) {
      fault(*instruction, "reached code that has undefined behaviour");
    }
  }
  // The optimiser's findings about memory held before the calls were added.
  for (Function& function : module) {
    if (!function.isIntrinsic()) function.removeFnAttr(Attribute::Memory);
  }
}

}  // namespace standin::shader::compiler
