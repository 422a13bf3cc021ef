#include "runtime/api/driver/backing.h"

#include <sys/mman.h>

#include <algorithm>
#include <utility>

#include "runtime/support/platform.h"

namespace smelt::runtime::driver {
namespace {

/// For the CPU, whose kernels use the reserved addresses themselves. The system maps the pages.
class Mirror final : public Backing {
 public:
  Mirror(Device& device, std::span<std::byte> range)
      : device_(device), whole_(device.wrap(range, nullptr)) {}

  void attach(uint64_t offset, PhysicalMemory& memory, Extent) override {
    if (!memory.contents) memory.contents = sharedPages(memory.bytes);
    require(platform::mirrorPages(whole_->host + offset, memory.contents->host(), memory.bytes),
            cudaErrorMemoryAllocation);
  }

  void detach(uint64_t offset, const std::shared_ptr<PhysicalMemory>& memory, bool) override {
    require(mmap(whole_->host + offset, memory->bytes, PROT_NONE,
                 MAP_PRIVATE | MAP_ANON | MAP_FIXED, -1, 0) != MAP_FAILED,
            cudaErrorOperatingSystem);
  }

  Region regionAt(uint64_t offset) const override { return {whole_.get(), offset}; }

 private:
  Block sharedPages(uint64_t bytes) {
    void* start = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANON, -1, 0);
    require(start != MAP_FAILED, cudaErrorMemoryAllocation);
    const std::shared_ptr<void> owner(start, [bytes](void* pages) { munmap(pages, bytes); });
    return blockIn(device_.wrap({static_cast<std::byte*>(start), bytes}, owner), 0);
  }

  Device& device_;
  const std::unique_ptr<Buffer> whole_;
};

/// For a GPU, whose buffers lie where its driver puts them. One block of device memory, the window,
/// covers what is mapped, and kernels translate pointers as they do those to managed memory. So
/// the contents can move to a larger window while the program's pointers stay the same.
class MovingWindow final : public Backing {
 public:
  MovingWindow(Context& context, std::span<std::byte> range) : context_(context), range_(range) {}

  void attach(uint64_t offset, PhysicalMemory& memory, Extent others) override {
    if (memory.mappings > 0) {
      failLoudly(cudaErrorNotSupported,
                 context_.info().name + " cannot map one allocation twice; unmap it first");
    }
    evictUnmapped();
    const Extent piece = {offset, offset + memory.bytes};
    if (!window_) {
      moveTo(allocate(piece.bytes()), piece, {});
    } else if (piece.start < covered_.start || piece.end > covered_.end) {
      grow({std::min(piece.start, others.start), std::max(piece.end, others.end)}, others);
    }
    if (memory.contents) copy(blockAt(offset), std::exchange(memory.contents, {}), memory.bytes);
  }

  // The handle is usually released next, so its contents stay where they are for now.
  void detach(uint64_t offset, const std::shared_ptr<PhysicalMemory>& memory,
              bool isLast) override {
    memory->contents = blockAt(offset);
    unmapped_.push_back(memory);
    if (!isLast) return;
    window_ = nullptr;
    unmapped_.clear();
    context_.memory().unified().setOffset(range_, 0);
  }

  Region regionAt(uint64_t offset) const override {
    return window_->advanced(offset - covered_.start);
  }

 private:
  /// It keeps the window alive.
  Block blockAt(uint64_t offset) const {
    return {new Region(regionAt(offset)),
            [kept = window_](const Region* region) { delete region; }};
  }

  /// Null if there is no room.
  Block tryToAllocate(uint64_t bytes) {
    try {
      Memory& memory = context_.memory();
      return bytes <= memory.freeBytes() ? memory.deviceHeap().allocate(bytes) : nullptr;
    } catch (const Failure&) {
      return nullptr;
    }
  }

  Block allocate(uint64_t bytes) {
    if (Block block = tryToAllocate(bytes)) return block;
    context_.finish();  // Queued moves hold earlier windows.
    if (Block block = tryToAllocate(bytes)) return block;
    failLoudly(cudaErrorMemoryAllocation,
               "cuMemMap needs " + std::to_string(bytes / mebibyte) + " MiB in one piece on " +
                   context_.info().name +
                   ", which keeps a reservation's mappings, and the gaps between them, in one "
                   "buffer");
  }

  void copy(const Block& to, const Block& from, uint64_t bytes) {
    context_.queue().enqueue([=](Device& device) { device.copy(*to, *from, {bytes}); },
                             Start::IfIdle, {.bytes = bytes});
  }

  /// Gives memory of their own to handles whose contents a new mapping might overwrite.
  void evictUnmapped() {
    for (; !unmapped_.empty(); unmapped_.pop_back()) {
      const std::shared_ptr<PhysicalMemory> memory = unmapped_.back().lock();
      if (!memory || !memory->contents) continue;
      const Block own = allocate(memory->bytes);
      copy(own, std::exchange(memory->contents, own), memory->bytes);
    }
  }

  /// With room to go on growing the same way, so that a pool's moves take linear time in all.
  void grow(Extent needed, Extent kept) {
    const uint64_t spare = needed.bytes() / 2;
    Extent roomy = needed;
    if (needed.start < covered_.start) roomy.start -= std::min(spare, needed.start);
    if (needed.end > covered_.end)
      roomy.end = std::min<uint64_t>(needed.end + spare, range_.size());
    if (const Block block = tryToAllocate(roomy.bytes())) {
      moveTo(block, roomy, kept);
    } else {
      moveTo(allocate(needed.bytes()), needed, kept);
    }
  }

  void moveTo(const Block& window, Extent covered, Extent kept) {
    const uint64_t offset =
        window->address() - covered.start - reinterpret_cast<uint64_t>(range_.data());
    if (kept.bytes() == 0) {
      context_.memory().unified().setOffset(range_, offset);
    } else {
      context_.kernelMemory().relocate(
          range_, offset, kept.bytes(), [=, from = blockAt(kept.start)](Device& device) {
            device.copy(window->advanced(kept.start - covered.start), *from, {kept.bytes()});
          });
    }
    window_ = window;
    covered_ = covered;
  }

  Context& context_;
  const std::span<std::byte> range_;
  Block window_;  ///< Null while nothing is mapped.
  Extent covered_;
  std::vector<std::weak_ptr<PhysicalMemory>> unmapped_;  ///< Their contents may be in the window.
};

}  // namespace

std::unique_ptr<Backing> makeBacking(Context& context, std::span<std::byte> range) {
  if (context.info().format == image::CodeFormat::Cpu)
    return std::make_unique<Mirror>(context.device(), range);
  return std::make_unique<MovingWindow>(context, range);
}

}  // namespace smelt::runtime::driver
