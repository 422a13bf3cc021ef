#include "compiler/lower/instrument_accesses.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/llvm_passes.h"
#include "compiler/lower/checker_calls.h"
#include "compiler/lower/copy_written_arguments.h"
#include "compiler/lower/ir_helpers.h"
#include "compiler/lower/memory.h"
#include "compiler/lower/primitives.h"

namespace smelt::lower {
using namespace llvm;
namespace {

using image::AccessDetail;
using image::AccessStrength;
using image::CheckEvent;
using image::CheckSite;
using image::ObjectKind;

/// `ptr (ptr, i64 bytes)`, which returns its pointer.
constexpr StringLiteral markName = "smelt.mark";

/// No instruction of a GPU needs more.
constexpr uint64_t largestAlignment = 16;

bool isMark(const Value* value) {
  const auto* call = dyn_cast<CallInst>(value);
  return call != nullptr && call->getCalledOperand()->getName() == markName;
}

SmallVector<CallInst*> collectMarks(Function& function) {
  return filter_to_vector(collect<CallInst>(function), isMark);
}

/// Whether the access is in bounds, aligned, and cannot race.
bool isSafe(const Value* pointer, const Value* length, uint64_t alignment,
            const DataLayout& layout) {
  APInt offset(layout.getIndexTypeSizeInBits(pointer->getType()), 0);
  const Value* start = pointer->stripAndAccumulateConstantOffsets(layout, offset, true);
  CheckerRequest known;
  known.describeObject(*start);
  uint64_t room = known.site.objectBytes;
  if (const auto* parameter = dyn_cast<Argument>(start); parameter && parameter->hasByValAttr()) {
    room = parameter->getPassPointeeByValueCopySize(layout);
  } else if (!is_contained({ObjectKind::Local, ObjectKind::Variable}, known.site.object)) {
    return false;
  }
  const auto* bytes = dyn_cast<ConstantInt>(length);
  return bytes != nullptr && offset.ule(room) && offset.urem(alignment) == 0 &&
         bytes->getZExtValue() <= room - offset.getZExtValue();
}

void mark(Use& pointer, CheckSite site, Value* length, MaybeAlign alignment) {
  auto& user = *cast<Instruction>(pointer.getUser());
  site.alignment = std::min(alignment.valueOrOne().value(), largestAlignment);
  if (isMark(getUnderlyingObject(pointer, 0)) ||
      isSafe(pointer, length, site.alignment, user.getDataLayout()))
    return;
  IRBuilder<> builder(&user);
  Value* generic = builder.CreateAddrSpaceCast(pointer, builder.getPtrTy());
  CallInst* call = callLibrary(builder, markName, builder.getPtrTy(),
                               {generic, builder.CreateZExt(length, builder.getInt64Ty())});
  attachSite(*call, {.site = site});
  // Only a load, a store or an atomic operation takes a pointer of any space.
  pointer.set(isa<CallInst>(user) ? builder.CreateAddrSpaceCast(call, pointer->getType()) : call);
}

void mark(Use& pointer, CheckSite site, Type* type, MaybeAlign alignment) {
  const DataLayout& layout = cast<Instruction>(pointer.getUser())->getDataLayout();
  mark(pointer, site,
       ConstantInt::get(Type::getInt64Ty(type->getContext()), layout.getTypeStoreSize(type)),
       alignment);
}

void markAccess(Instruction& access) {
  CheckSite site = {.event = CheckEvent::Update};
  if (isa<LoadInst>(access)) site.event = CheckEvent::Read;
  if (isa<StoreInst>(access)) site.event = CheckEvent::Write;
  if (access.isVolatile()) site.strength = AccessStrength::Volatile;
  if (access.isAtomic()) site.strength = AccessStrength::Atomic;
  const auto finish = [&](AtomicOrdering ordering, Align alignment) {
    site.releases = isReleaseOrStronger(ordering) ? 1 : 0;
    mark(*accessedPointer(access), site, accessedType(access), alignment);
  };
  if (auto* load = dyn_cast<LoadInst>(&access)) finish(AtomicOrdering::NotAtomic, load->getAlign());
  if (auto* store = dyn_cast<StoreInst>(&access)) finish(store->getOrdering(), store->getAlign());
  if (auto* update = dyn_cast<AtomicRMWInst>(&access))
    finish(update->getOrdering(), update->getAlign());
  if (auto* swap = dyn_cast<AtomicCmpXchgInst>(&access))
    finish(swap->getSuccessOrdering(), swap->getAlign());
}

/// What a function of the math library, whose own code is not checked, writes through its pointers.
Type* typeWrittenBy(const CallInst& call) {
  const StringRef name = call.getCalledOperand()->getName();
  if (name.starts_with("__nv_sincos") || name.starts_with("__nv_modf"))
    return call.getArgOperand(0)->getType();
  if (name.starts_with("__nv_frexp") || name.starts_with("__nv_remquo"))
    return Type::getInt32Ty(call.getContext());
  return name.starts_with("__vib") ? Type::getInt8Ty(call.getContext()) : nullptr;
}

void markArguments(CallInst& call) {
  constexpr CheckSite read = {.event = CheckEvent::Read};
  constexpr CheckSite write = {.event = CheckEvent::Write};
  if (auto* copy = dyn_cast<MemTransferInst>(&call))
    mark(copy->getRawSourceUse(), read, copy->getLength(), copy->getSourceAlign());
  if (auto* fill = dyn_cast<MemIntrinsic>(&call))
    mark(fill->getRawDestUse(), write, fill->getLength(), fill->getDestAlign());
  Type* written = typeWrittenBy(call);
  for (Use& argument : call.args()) {
    const unsigned index = argument.getOperandNo();
    if (call.isByValArgument(index)) {
      mark(argument, read, call.getParamByValType(index), call.getParamAlign(index));
    } else if (written != nullptr && argument->getType()->isPointerTy()) {
      mark(argument, write, written, call.getDataLayout().getABITypeAlign(written));
    }
  }
}

bool removeSafeMarks(Function& function) {
  bool hasRemoved = false;
  for (CallInst* call : collectMarks(function)) {
    Value* pointer = call->getArgOperand(0);
    if (!isSafe(pointer, call->getArgOperand(1), siteOf(*call)->alignment, call->getDataLayout()))
      continue;
    replace(*call, pointer);
    hasRemoved = true;
  }
  return hasRemoved;
}

/// A loop around atomicCAS starts from a plain read, whose value may be stale without harm.
bool isGuessForSwap(const Instruction& load) {
  SmallSetVector<const Value*, 8> copies;
  copies.insert(&load);
  for (size_t i = 0; i < copies.size(); ++i) {
    for (const User* user : copies[i]->users()) {
      const auto* swap = dyn_cast<AtomicCmpXchgInst>(user);
      if (swap != nullptr && swap->getCompareOperand() == copies[i]) return true;
      if (isa<PHINode, CastInst>(user)) copies.insert(user);
    }
  }
  return false;
}

Value* originOf(Value* pointer) {
  SmallVector<const Value*> objects;
  getUnderlyingObjects(pointer, objects, nullptr, /*MaxLookup=*/0);
  const bool isCertain = objects.size() == 1 && isa<AllocaInst, GlobalVariable>(objects.front());
  return isCertain ? const_cast<Value*>(objects.front()) : getUnderlyingObject(pointer, 0);
}

CheckerRequest requestFor(CallInst& call, const Context& context) {
  CheckerRequest request = {.site = *siteOf(call),
                            .place = checkedPlace(call, context),
                            .address = call.getArgOperand(0),
                            .origin = originOf(call.getArgOperand(0))};
  request.describeObject(*request.origin);
  const auto* length = dyn_cast<ConstantInt>(call.getArgOperand(1));
  if (length == nullptr) {
    request.site.detail = AccessDetail::Length;
    request.detail = call.getArgOperand(1);
    return request;
  }
  request.site.bytes = length->getZExtValue();
  if (!call.hasOneUse()) return request;
  auto* access = cast<Instruction>(call.user_back());
  if (isa<LoadInst>(access) && isGuessForSwap(*access))
    request.site.strength = AccessStrength::Atomic;
  if (isa<StoreInst>(access) && access->getPrevNode() == &call &&
      accessedBytes(*access) == request.site.bytes && request.site.bytes <= sizeof(uint64_t) &&
      !accessedType(*access)->isAggregateType()) {
    request.site.detail = AccessDetail::StoredValue;
    request.detail = access->getOperand(0);
  }
  return request;
}

/// Local arrays are busy and cannot race, so the kernel tests their bounds itself. Where unrolling
/// makes the index a constant, nothing is left of that.
Value* askIfOutside(IRBuilder<>& builder, const CheckerRequest& request) {
  const CheckSite& site = request.site;
  Instruction* next = &*builder.GetInsertPoint();
  BasicBlock* before = next->getParent();
  Value* offset = builder.CreatePtrDiff(builder.getInt8Ty(), request.address, request.origin);
  Value* isFaulty = builder.CreateOr(
      builder.CreateICmpUGT(offset, builder.getInt64(site.objectBytes - site.bytes)),
      builder.CreateIsNotNull(builder.CreateAnd(offset, site.alignment - 1)));
  builder.SetInsertPoint(SplitBlockAndInsertIfThen(isFaulty, next->getIterator(), false));
  CallInst* sink = callChecker(builder, request);
  builder.SetInsertPoint(next);
  PHINode* answer = builder.CreatePHI(sink->getType(), 2);
  answer->addIncoming(builder.getInt64(0), before);
  answer->addIncoming(sink, sink->getParent());
  return answer;
}

Value* asGlobalPointer(IRBuilder<>& builder, Value* address) {
  Type* global = builder.getPtrTy(static_cast<unsigned>(Space::Global));
  return builder.CreateAddrSpaceCast(builder.CreateIntToPtr(address, global), builder.getPtrTy());
}

void instrumentMark(CallInst& call, const Context& context) {
  const CheckerRequest request = requestFor(call, context);
  const CheckSite& site = request.site;
  const bool fitsSink = site.detail != AccessDetail::Length && site.bytes <= image::checkSinkBytes;
  IRBuilder<> builder(&call);
  Value* sink = site.object == ObjectKind::Local && fitsSink && site.bytes <= site.objectBytes
                    ? askIfOutside(builder, request)
                    : callChecker(builder, request);
  Value* isAllowed = builder.CreateIsNull(sink);
  Value* pointer = builder.CreateSelect(isAllowed, request.address, asGlobalPointer(builder, sink));
  for (User* user : call.users()) {
    auto* transfer = dyn_cast<MemIntrinsic>(user);
    if (transfer == nullptr || fitsSink) continue;
    builder.SetInsertPoint(transfer);
    Value* length = transfer->getLength();
    transfer->setLength(
        builder.CreateSelect(isAllowed, length, Constant::getNullValue(length->getType())));
  }
  replace(call, pointer);
}

void instrumentHeapCall(CallInst& call, const Context& context) {
  const StringRef name = call.getCalledOperand()->getName();
  if (name != "malloc" && name != "free") return;
  if (const Function* callee = call.getCalledFunction(); !callee || !callee->isDeclaration())
    return;
  IRBuilder<> builder(&call);
  CheckerRequest request = {.place = checkedPlace(call, context)};
  if (name == "free") {
    request.site.event = CheckEvent::Free;
    request.address = call.getArgOperand(0);
    call.setAttributes({});
    call.setArgOperand(0, asGlobalPointer(builder, callChecker(builder, request)));
    return;
  }
  request.site.event = CheckEvent::Allocate;
  request.origin = createPrimitive(builder, Primitive::HeapAddress, builder.getInt64Ty());
  request.detail = call.getArgOperand(0);
  replace(call, asGlobalPointer(builder, callChecker(builder, request)));
}

}  // namespace

void markAccesses(Function& function, Context& context) {
  if (!context.options.checks) return;
  for (Instruction* each : collect(function)) {
    // These promise what is to be checked.
    if (auto* step = dyn_cast<GetElementPtrInst>(each))
      step->setNoWrapFlags(GEPNoWrapFlags::none());
    if (isa<LoadInst>(each)) each->dropPoisonGeneratingMetadata();
    if (accessedPointer(*each) != nullptr) markAccess(*each);
    if (auto* call = dyn_cast<CallInst>(each)) markArguments(*call);
  }
}

Error promoteSafeLocals(Module& module, Context& context) {
  // One local may hold the address of the next.
  for (bool mayGain = context.options.checks; mayGain;) {
    if (Error error = runLlvmPasses(module, *context.machine, "function(sroa,instsimplify)"))
      return error;
    mayGain = false;
    for (Function& function : module) mayGain |= removeSafeMarks(function);
  }
  return Error::success();
}

void instrumentAccesses(Function& function, Context& context) {
  if (!context.options.checks) return;
  markAccesses(function, context);  // Inline PTX has added some.
  // A parameter that is indexed becomes a local array, whose bounds are known.
  copyWrittenArguments(function, context);
  for (CallInst* call : collect<CallInst>(function)) {
    if (isMark(call)) {
      instrumentMark(*call, context);
    } else {
      instrumentHeapCall(*call, context);
    }
  }
}

}  // namespace smelt::lower
