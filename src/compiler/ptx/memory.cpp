// Loads, stores, atomics, fences and addresses.
#include "compiler/lower/memory.h"
#include "compiler/lower/ir_helpers.h"
#include "compiler/ptx/instructions.h"

namespace smelt::ptx {
namespace {

using llvm::IRBuilder;
using llvm::StringRef;
using llvm::Value;
namespace intrinsic = llvm::Intrinsic;

using llvm::AtomicOrdering;
using lower::Space;
using Update = llvm::AtomicRMWInst;

constexpr Type addressType = {Type::Kind::Unsigned, 64};

/// Global and constant addresses are generic ones; the others are offsets.
Space takeSpace(Operation& op) {
  const StringRef name = op.oneOf({"shared", "shared::cta", "local", "global", "const"});
  if (name.starts_with("shared")) return Space::Shared;
  return name == "local" ? Space::Local : Space::Global;
}

Value* toPointer(IRBuilder<>& builder, Value* address, Space space) {
  if (space != Space::Shared) return builder.CreateIntToPtr(address, builder.getPtrTy());
  return builder.CreateIntToPtr(address, builder.getPtrTy(static_cast<unsigned>(space)));
}

Value* pointer(Operation& op, size_t index, Space space) {
  IRBuilder<>& builder = op.builder();
  const Operand& address = op.operand(index);
  if (address.kind != Operand::Kind::Address) {
    op.fail("lacks an address in brackets");
    return llvm::PoisonValue::get(builder.getPtrTy());
  }
  Value* place = toPointer(builder, op.read(address.parts.front(), addressType), space);
  for (const Operand& term : llvm::drop_begin(address.parts))
    place = builder.CreatePtrAdd(place, op.read(term, {Type::Kind::Signed, 64}));
  return place;
}

llvm::SyncScope::ID takeScope(Operation& op) {
  const bool isBlock = op.oneOf({"cta", "cluster", "gpu", "gl", "sys"}) == "cta";
  return op.builder().getContext().getOrInsertSyncScopeID(isBlock ? "block" : "");
}

AtomicOrdering takeOrdering(Operation& op) {
  const StringRef name = op.oneOf({"relaxed", "acquire", "release", "acq_rel"});
  if (name.empty()) return AtomicOrdering::NotAtomic;
  if (name == "relaxed") return AtomicOrdering::Monotonic;
  if (name == "acq_rel") return AtomicOrdering::AcquireRelease;
  return name == "acquire" ? AtomicOrdering::Acquire : AtomicOrdering::Release;
}

/// How a load or store moves its values.
struct Transfer {
  llvm::Type* type = nullptr;
  llvm::ArrayRef<Operand> values;
  llvm::Align alignment;
  AtomicOrdering ordering = AtomicOrdering::NotAtomic;
  llvm::SyncScope::ID scope = llvm::SyncScope::System;
  bool isVolatile = false;
};

/// A vector moves as one integer, because programs rely on its being read and written at once.
Transfer describe(Operation& op, const Operand& value, llvm::ArrayRef<StringRef> coherent) {
  op.oneOf({"v2", "v4", "v8"});
  Transfer transfer = {.values = value, .ordering = takeOrdering(op), .scope = takeScope(op)};
  if (value.kind == Operand::Kind::Vector) transfer.values = value.parts;
  const bool isVolatile = op.has("volatile");
  transfer.isVolatile =
      !op.oneOf(coherent).empty() || isVolatile || transfer.ordering != AtomicOrdering::NotAtomic;
  op.ignore({"weak", "nc", "ca", "cg", "cs", "lu", "wb", "wt", "L1::", "L2::"});
  const unsigned bits = op.type().bits * op.type().lanes * transfer.values.size();
  if (bits % 8 != 0 || !llvm::isPowerOf2_32(bits)) op.fail();
  transfer.alignment = llvm::Align(llvm::bit_ceil(llvm::divideCeil(bits, 8)));
  llvm::Type* element = op.type().in(op.builder().getContext());
  if (transfer.values.size() == 1) {
    transfer.type = element;
  } else if (transfer.isVolatile || element->isVectorTy()) {
    transfer.type = op.builder().getIntNTy(bits);
  } else {
    transfer.type = llvm::FixedVectorType::get(element, transfer.values.size());
  }
  return transfer;
}

void fenceIf(bool isNeeded, Operation& op, llvm::SyncScope::ID scope) {
  if (isNeeded) op.builder().CreateFence(AtomicOrdering::SequentiallyConsistent, scope);
}

void load(Operation& op) {
  IRBuilder<>& builder = op.builder();
  Value* place = pointer(op, 1, takeSpace(op));
  const Transfer transfer = describe(op, op.operand(0), {"cg", "cv"});
  Value* whole =
      builder.CreateAlignedLoad(transfer.type, place, transfer.alignment, transfer.isVolatile);
  fenceIf(isAcquireOrStronger(transfer.ordering), op, transfer.scope);
  if (transfer.values.size() == 1) return op.write(transfer.values.front(), whole, op.type());
  const unsigned bits = op.type().bits * op.type().lanes;
  for (const auto& [index, target] : llvm::enumerate(transfer.values)) {
    op.write(target,
             transfer.type->isVectorTy()
                 ? builder.CreateExtractElement(whole, index)
                 : lower::extractBits(builder, whole, index * bits, builder.getIntNTy(bits)),
             op.type());
  }
}

void store(Operation& op) {
  IRBuilder<>& builder = op.builder();
  Value* place = pointer(op, 0, takeSpace(op));
  const Transfer transfer = describe(op, op.operand(1), {});
  const auto values = llvm::map_to_vector(
      transfer.values, [&](const Operand& each) { return op.read(each, op.type()); });
  Value* whole = values.front();
  if (values.size() > 1 && transfer.type->isVectorTy()) {
    whole = llvm::PoisonValue::get(transfer.type);
    for (const auto& [index, value] : llvm::enumerate(values))
      whole = builder.CreateInsertElement(whole, value, index);
  } else if (values.size() > 1) {
    whole = lower::joinBits(builder, values, transfer.type);
  }
  fenceIf(isReleaseOrStronger(transfer.ordering), op, transfer.scope);
  builder.CreateAlignedStore(whole, place, transfer.alignment, transfer.isVolatile);
}

std::optional<Update::BinOp> takeUpdate(Operation& op) {
  struct Named {
    StringRef name;
    Update::BinOp unsignedUpdate;
    Update::BinOp signedUpdate = unsignedUpdate;
    Update::BinOp realUpdate = Update::BAD_BINOP;
  };
  constexpr Named updates[] = {{"add", Update::Add, Update::Add, Update::FAdd},
                               {"min", Update::UMin, Update::Min, Update::FMin},
                               {"max", Update::UMax, Update::Max, Update::FMax},
                               {"and", Update::And},
                               {"or", Update::Or},
                               {"xor", Update::Xor},
                               {"exch", Update::Xchg},
                               {"inc", Update::UIncWrap},
                               {"dec", Update::UDecWrap}};
  for (const Named& each : updates) {
    if (!op.has(each.name)) continue;
    if (!op.type().isReal()) return op.type().isSigned() ? each.signedUpdate : each.unsignedUpdate;
    if (each.realUpdate != Update::BAD_BINOP) return each.realUpdate;
  }
  return std::nullopt;
}

/// atom, and red, which has no result.
void atomic(Operation& op) {
  IRBuilder<>& builder = op.builder();
  const size_t first = op.name() == "atom" ? 1 : 0;
  Value* place = pointer(op, first, takeSpace(op));
  const llvm::SyncScope::ID scope = takeScope(op);
  AtomicOrdering ordering = takeOrdering(op);
  if (ordering == AtomicOrdering::NotAtomic) ordering = AtomicOrdering::Monotonic;
  op.ignore({"noftz", "L2::"});
  if (op.type().bits > 64 || op.type().bits < 8) return op.fail();
  Value* operand = op.in(first + 1);
  Value* old = nullptr;
  if (!op.type().isReal() && op.has("cas")) {
    old = builder.CreateExtractValue(
        builder.CreateAtomicCmpXchg(place, operand, op.in(first + 2), {}, ordering,
                                    llvm::AtomicCmpXchgInst::getStrongestFailureOrdering(ordering),
                                    scope),
        0);
  } else if (const std::optional<Update::BinOp> update = takeUpdate(op)) {
    old = builder.CreateAtomicRMW(*update, place, operand, {}, ordering, scope);
  } else {
    return op.fail();
  }
  if (first == 1) op.out(old);
}

void fence(Operation& op) {
  op.oneOf({"sc", "acq_rel", "acquire", "release"});
  fenceIf(true, op, takeScope(op));
}

/// A local address stays generic, since each of the thread's arrays has offsets of its own.
void convertAddress(Operation& op) {
  IRBuilder<>& builder = op.builder();
  const bool toOffset = op.has("to");
  Value* address = op.in(1, addressType);
  if (takeSpace(op) != Space::Shared) return op.out(address);
  if (toOffset) return op.out(builder.CreateTrunc(address, builder.getInt32Ty()));
  Value* generic =
      builder.CreateAddrSpaceCast(toPointer(builder, address, Space::Shared), builder.getPtrTy());
  op.out(lower::asInteger(builder, generic));
}

void testSpace(Operation& op) {
  IRBuilder<>& builder = op.builder();
  const StringRef space = op.oneOf({"global", "shared", "local", "const"});
  if (space.empty()) return op.fail();
  Value* place = builder.CreateIntToPtr(op.in(1, addressType), builder.getPtrTy());
  op.out(builder.CreateIntrinsic(
             intrinsic::lookupIntrinsicID(("llvm.nvvm.isspacep." + space).str()), place),
         predicateType);
}

/// The copy is made at once, so there is never one to wait for.
void copyAsynchronously(Operation& op) {
  IRBuilder<>& builder = op.builder();
  if (!op.has("async")) return op.fail();
  if (!op.oneOf({"commit_group", "wait_group", "wait_all"}).empty()) return;
  op.ignore({"ca", "cg", "global", "L2::"});
  Value* to = pointer(op, 0, takeSpace(op));
  Value* from = pointer(op, 1, Space::Global);
  Value* bytes = op.in(2, wordType);
  constexpr auto word = llvm::Align::Constant<4>();
  if (op.operandCount() > 3) {
    builder.CreateMemSet(to, builder.getInt8(0), bytes, word);
    bytes = op.in(3, wordType);
  }
  builder.CreateMemCpy(to, word, from, word, bytes);
}

void hint(Operation& op) { op.ignore({""}); }

constexpr Translation family[] = {
    {"ld", load},
    {"ldu", load},
    {"st", store},
    {"atom", atomic},
    {"red", atomic},
    {"membar", fence},
    {"fence", fence},
    {"cvta", convertAddress},
    {"isspacep", testSpace},
    {"cp", copyAsynchronously},
    {"prefetch", hint},
    {"prefetchu", hint},
    {".pragma", hint},
};

}  // namespace

bool translateMemory(Operation& operation) { return translateWith(family, operation); }

}  // namespace smelt::ptx
