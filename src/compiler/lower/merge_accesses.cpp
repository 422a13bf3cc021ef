#include "compiler/lower/merge_accesses.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Support/KnownBits.h>

#include "compiler/lower/ir_helpers.h"
#include "compiler/lower/memory.h"

namespace smelt::lower {
using namespace llvm;
namespace {

constexpr uint64_t maxVectorBytes = 16;

struct Member {
  Instruction* access;
  int64_t offset;
};

/// Loads, or stores, of one size whose addresses differ by constants, and which nothing keeps
/// from moving to one another's places.
struct Group {
  Value* array = nullptr;
  Value* base = nullptr;  ///< Null if the addresses are constants.
  uint64_t bytes = 0;
  bool stores = false;
  bool isInvariant = false;
  SmallVector<Member> members;  ///< In program order.

  [[nodiscard]] bool matches(const Group& other) const {
    return array == other.array && base == other.base && bytes == other.bytes &&
           stores == other.stores && isInvariant == other.isInvariant;
  }
};

Group groupOf(Instruction& access) {
  const Address address = Address::of(access);
  const auto [base, offset] = splitConstantTerm(address.offset);
  return {.array = address.array,
          .base = base,
          .bytes = accessedBytes(access),
          .stores = isa<StoreInst>(access),
          .isInvariant = access.hasMetadata(LLVMContext::MD_invariant_load),
          .members = {{.access = &access, .offset = offset}}};
}

/// An offset at which the group's addresses are aligned to `bytes`.
std::optional<int64_t> findAlignedOffset(const Group& group, uint64_t bytes) {
  const DataLayout& layout = group.members.front().access->getDataLayout();
  if (group.array != nullptr &&
      (group.base == nullptr ||
       computeKnownBits(group.base, layout).countMinTrailingZeros() >= Log2_64(bytes))) {
    return 0;
  }
  for (const Member& member : group.members) {
    if (getLoadStoreAlignment(member.access).value() >= bytes) return member.offset;
  }
  return std::nullopt;
}

void merge(const Group& group, ArrayRef<Member> members, int64_t start, unsigned lanes) {
  const Member& place = group.stores ? members.back() : members.front();
  IRBuilder<> builder(place.access);
  Address address = Address::of(*place.access);
  Value* first = ConstantInt::getSigned(address.offset->getType(), start, /*ImplicitTrunc=*/true);
  address.offset = group.base == nullptr ? first : builder.CreateAdd(group.base, first);
  Type* element = accessedType(*place.access);
  auto* type = FixedVectorType::get(element, lanes);
  const Align alignment(lanes * group.bytes);
  const auto laneOf = [&](const Member& member) { return (member.offset - start) / group.bytes; };

  if (group.stores) {
    Value* vector = PoisonValue::get(type);
    for (const Member& member : members) {
      Value* value = reinterpret(builder, member.access->getOperand(0), element);
      // Inserted by hand, since the structured IR has no constant vectors.
      vector = builder.Insert(
          InsertElementInst::Create(vector, value, builder.getInt32(laneOf(member))));
    }
    builder.CreateAlignedStore(vector, address.pointer(builder), alignment);
    return;
  }
  LoadInst* vector = builder.CreateAlignedLoad(type, address.pointer(builder), alignment);
  copyAccessKind(*vector, *place.access);
  for (const Member& member : members) {
    Value* value = builder.CreateExtractElement(vector, laneOf(member), member.access->getName());
    member.access->replaceAllUsesWith(reinterpret(builder, value, member.access->getType()));
  }
}

/// A load may leave lanes unused, since the rest of an aligned vector is always there to read.
bool fillsVector(const Group& group, ArrayRef<Member> members, int64_t start, unsigned lanes) {
  unsigned used = 0;
  for (const Member& member : members) used |= 1U << ((member.offset - start) / group.bytes);
  if (group.stores) return used == (1U << lanes) - 1;
  const unsigned lowerHalf = (1U << (lanes / 2)) - 1;
  return (used & lowerHalf) != 0 && (used & ~lowerHalf) != 0;
}

/// Adds the accesses that it replaced to `merged`.
void mergeGroup(Group& group, SmallVectorImpl<Instruction*>& merged) {
  // Merging an earlier group may have replaced the load that gave this one its base.
  group.base = groupOf(*group.members.front().access).base;
  for (const unsigned lanes : {4, 2}) {
    const uint64_t bytes = lanes * group.bytes;
    if (bytes > maxVectorBytes || group.members.size() < 2) continue;
    const std::optional<int64_t> aligned = findAlignedOffset(group, bytes);
    if (!aligned) continue;
    MapVector<int64_t, SmallVector<Member>> windows;
    for (const Member& member : group.members) {
      windows[member.offset - static_cast<int64_t>((member.offset - *aligned) & (bytes - 1))]
          .push_back(member);
    }
    group.members.clear();
    for (const auto& [start, members] : windows) {
      if (!fillsVector(group, members, start, lanes)) {
        group.members.append(members);
        continue;
      }
      merge(group, members, start, lanes);
      for (const Member& member : members) merged.push_back(member.access);
    }
  }
}

bool isPlain(const Instruction& instruction) {
  return isa<LoadInst, StoreInst>(instruction) && !instruction.isVolatile() &&
         !instruction.isAtomic();
}

/// Whether the members of `earlier` must keep their side of the access `later`.
bool conflict(const Group& earlier, const Group& later) {
  if (earlier.isInvariant || later.isInvariant || earlier.array != later.array) return false;
  return (earlier.stores || later.stores) && !earlier.matches(later);
}

SmallVector<Group> findGroups(BasicBlock& block, const Target& target) {
  SmallVector<Group> groups;
  SmallVector<size_t> open;
  for (Instruction& instruction : block) {
    if (!instruction.mayReadOrWriteMemory()) continue;
    if (!isPlain(instruction)) {
      open.clear();
      continue;
    }
    const Space space = Address::of(instruction).space();
    // On the CPU, shared memory is mostly read by rows or as one value for all lanes.
    const bool mergesShared = target.hasSharedViews && !target.isCpu;
    if (space != Space::Global && (space != Space::Shared || !mergesShared)) continue;
    Group single = groupOf(instruction);
    erase_if(open, [&](size_t index) { return conflict(groups[index], single); });
    const auto* found = find_if(open, [&](size_t index) { return groups[index].matches(single); });
    if (found != open.end()) {
      groups[*found].members.append(single.members);
    } else {
      open.push_back(groups.size());
      groups.push_back(std::move(single));
    }
  }
  return groups;
}

}  // namespace

void mergeAccesses(Function& function, Context& context) {
  if (!context.target.hasVectorAccess) return;
  SmallVector<Instruction*> merged;
  for (BasicBlock& block : function) {
    for (Group& group : findGroups(block, context.target)) mergeGroup(group, merged);
  }
  eraseAll(merged);
}

}  // namespace smelt::lower
