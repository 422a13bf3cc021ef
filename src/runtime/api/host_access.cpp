// Where the host sees device memory, and pinned memory to stage it in where the host cannot.
#include <smelt/host_access.h>

#include <bit>

#include "runtime/api/entry.h"
#include "runtime/support/arithmetic.h"

using namespace smelt::runtime;

namespace {

/// Pinning is slow, and a program's messages come in the same few sizes again and again.
class PinnedPool {
 public:
  explicit PinnedPool(Context& context) : memory_(context.memory()) {}

  void* lend(uint64_t bytes) {
    bytes = bytes > mostSpareBytes ? bytes : std::bit_ceil(bytes);
    const std::scoped_lock lock(mutex_);
    const auto spare = spare_.extract(bytes);
    if (spare) spareBytes_ -= bytes;
    void* pointer = spare ? spare.mapped() : memory_.allocatePinned(bytes, 0);
    lent_[pointer] = bytes;
    return pointer;
  }

  void takeBack(void* pointer) {
    const std::scoped_lock lock(mutex_);
    const auto loan = lent_.extract(pointer);
    if (!loan) return;
    if (spareBytes_ + loan.mapped() > mostSpareBytes) {
      memory_.release(pointer, AllocationKind::Pinned);
    } else {
      spareBytes_ += loan.mapped();
      spare_.emplace(loan.mapped(), pointer);
    }
  }

 private:
  static constexpr uint64_t mostSpareBytes = 512 * mebibyte;

  Memory& memory_;
  std::mutex mutex_;
  std::map<void*, uint64_t> lent_;
  std::multimap<uint64_t, void*> spare_;
  uint64_t spareBytes_ = 0;
};

SmeltHostView viewOf(const void* pointer) {
  const std::shared_ptr<Context> context = existingContext();
  const Location at = context ? context->memory().locate(pointer, Side::Unknown) : Location();
  if (!at.kind) return {cudaMemoryTypeUnregistered, const_cast<void*>(pointer), SIZE_MAX};
  if (at.isOnDevice()) return {cudaMemoryTypeDevice, at.region.host(), at.bytesLeft};
  const bool isManaged = at.kind == AllocationKind::Managed;
  return {isManaged ? cudaMemoryTypeManaged : cudaMemoryTypeHost, at.host, at.bytesLeft};
}

}  // namespace

cudaError_t smeltGetHostView(SmeltHostView* view, const void* pointer) {
  try {
    output(view) = viewOf(pointer);
    return cudaSuccess;
  } catch (...) {
    return currentFailure();
  }
}

cudaError_t smeltBorrowPinned(void** pointer, size_t bytes) {
  return withContext(
      [&](Context& context) { output(pointer) = context.part<PinnedPool>().lend(bytes); });
}

void smeltReturnPinned(void* pointer) {
  if (const std::shared_ptr<Context> context = existingContext()) {
    enter([&] { context->part<PinnedPool>().takeBack(pointer); });
  }
}
