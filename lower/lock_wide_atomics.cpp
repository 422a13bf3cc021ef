#include "compiler/lower/lock_wide_atomics.h"

#include <llvm/Transforms/Utils/LowerAtomic.h>

#include "compiler/lower/expand_atomics.h"
#include "compiler/lower/ir_helpers.h"
#include "compiler/lower/pointer_spaces.h"
#include "compiler/lower/primitives.h"
#include "compiler/source_error.h"
#include "device/support/wide_atomics.h"
#include "image/launch_abi.h"

namespace smelt::lower {
using namespace llvm;
namespace {

/// An atomic access as the library takes it.
struct Request {
  WideUpdate update = WideUpdate::Or;
  Value* operand = nullptr;
  Value* expected = nullptr;
};

std::optional<WideUpdate> updateFor(AtomicRMWInst::BinOp operation) {
  using enum AtomicRMWInst::BinOp;
  constexpr std::pair<AtomicRMWInst::BinOp, WideUpdate> updates[] = {
      {Xchg, WideUpdate::Exchange}, {Add, WideUpdate::Add},   {Sub, WideUpdate::Sub},
      {And, WideUpdate::And},       {Nand, WideUpdate::Nand}, {Or, WideUpdate::Or},
      {Xor, WideUpdate::Xor},       {Min, WideUpdate::SMin},  {Max, WideUpdate::SMax},
      {UMin, WideUpdate::UMin},     {UMax, WideUpdate::UMax}, {FAdd, WideUpdate::FAdd},
      {FSub, WideUpdate::FSub},     {FMin, WideUpdate::FMin}, {FMax, WideUpdate::FMax}};
  for (const auto& [known, update] : updates) {
    if (known == operation) return update;
  }
  return std::nullopt;
}

std::optional<Request> describe(Instruction& access) {
  if (isa<LoadInst>(access)) return Request{};
  if (isa<StoreInst>(access)) return Request{WideUpdate::Exchange, access.getOperand(0)};
  if (isa<AtomicCmpXchgInst>(access))
    return Request{WideUpdate::CompareExchange, access.getOperand(2), access.getOperand(1)};
  const std::optional<WideUpdate> update = updateFor(cast<AtomicRMWInst>(access).getOperation());
  if (!update) return std::nullopt;
  return Request{*update, access.getOperand(1)};
}

/// The lock that guards an address, whichever pointer leads there.
Value* lockFor(IRBuilder<>& builder, Value* pointer, Value* address, ArrayRef<Space> spaces) {
  Type* generic = builder.getPtrTy();
  const auto shared = [&] { return callLibrary(builder, "__smelt_shared_lock", generic, address); };
  if (spaces.back() == Space::Shared) return shared();
  Value* locks = builder.CreateIntToPtr(
      loadArgument(builder, builder.getInt64Ty(), offsetof(image::LaunchHeader, workspace)),
      builder.getPtrTy(static_cast<unsigned>(Space::Global)));
  Value* global = callLibrary(builder, "__smelt_global_lock", generic,
                              {builder.CreateAddrSpaceCast(locks, generic), address});
  if (spaces.front() != Space::Shared) return global;
  Value* isShared =
      createPrimitive(builder, Primitive::IsInSpace, builder.getInt1Ty(),
                      {pointer, builder.getInt32(static_cast<uint32_t>(Space::Shared))});
  return builder.CreateSelect(isShared, shared(), global);
}

void updateUnderLock(Instruction& access, const Request& request, ArrayRef<Space> spaces,
                     const Target& target) {
  IRBuilder<> builder(&access);
  const auto bits = [&](Value* value) {
    return value != nullptr ? asInteger(builder, value) : builder.getInt64(0);
  };
  Value* pointer = builder.CreateAddrSpaceCast(accessedPointer(access)->get(), builder.getPtrTy());
  const bool isShared = spaces.back() == Space::Shared;
  Value* address = asInteger(builder, pointer);
  // Only the offset, so that no other pointer is suspected of pointing to shared memory.
  if (isShared) address = builder.CreateAnd(address, UINT32_MAX);
  Value* old = callLibrary(
      builder, target.hasWarps ? "__smelt_update_by_warp" : "__smelt_update_by_thread",
      builder.getInt64Ty(),
      {pointer, address, lockFor(builder, pointer, address, spaces), builder.getInt32(isShared),
       builder.getInt32(static_cast<uint32_t>(request.update)), bits(request.operand),
       bits(request.expected)});
  if (isa<StoreInst>(access)) return replace(access, nullptr);
  Value* result = reinterpret(builder, old, accessedType(access));
  if (isa<AtomicCmpXchgInst>(access)) {
    result = builder.CreateInsertValue(PoisonValue::get(access.getType()), result, 0);
    result =
        builder.CreateInsertValue(result, builder.CreateICmpEQ(old, bits(request.expected)), 1);
  }
  replace(access, result);
}

/// For a thread's own memory.
void makeNonAtomic(Instruction& access) {
  if (auto* update = dyn_cast<AtomicRMWInst>(&access)) {
    lowerAtomicRMWInst(update);
  } else if (auto* exchange = dyn_cast<AtomicCmpXchgInst>(&access)) {
    lowerAtomicCmpXchgInst(exchange);
  }
}

}  // namespace

Error lockWideAtomics(Function& function, Context& context) {
  if (context.target.hasDoubles) return Error::success();
  SmallVector<Instruction*> accesses = collectAccesses(function);
  erase_if(accesses, [](const Instruction* access) {
    return !access->isAtomic() || accessedBytes(*access) != sizeof(uint64_t);
  });
  if (accesses.empty()) return Error::success();

  const PointerSpaces pointers(function);
  const auto spacesOfEach = map_to_vector(
      accesses, [&](Instruction* access) { return pointers.of(accessedPointer(*access)->get()); });
  bool locksShared = false;
  for (const auto& [access, spaces] : zip(accesses, spacesOfEach)) {
    if (spaces.front() == Space::Local && spaces.size() == 1) {
      makeNonAtomic(*access);
      continue;
    }
    const std::optional<Request> request = describe(*access);
    if (!request) return errorAt(*access, "this atomic operation is not supported on 64 bits");
    orderWithFences(*access);
    updateUnderLock(*access, *request, spaces, context.target);
    locksShared |= spaces.front() == Space::Shared;
  }
  if (locksShared) {
    IRBuilder<> builder(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    callLibrary(builder, "__smelt_clear_shared_locks", builder.getVoidTy(), {});
  }
  return Error::success();
}

}  // namespace smelt::lower
