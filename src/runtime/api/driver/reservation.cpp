#include "runtime/api/driver/reservation.h"

namespace smelt::runtime::driver {

Reservation::Reservation(Context& context, uint64_t bytes, uint64_t alignment) : context_(context) {
  constexpr uint64_t mostBytes = uint64_t{1} << 46;
  require(bytes <= mostBytes && alignment <= mostBytes, cudaErrorMemoryAllocation);
  alignment = std::max(alignment, mappingGranularity);
  pages_ = reserveUnifiedPages(bytes + alignment);
  require(pages_ != nullptr, cudaErrorMemoryAllocation);
  const auto first = reinterpret_cast<uint64_t>(pages_->data());
  range_ = pages_->subspan(roundUp(first, alignment) - first, bytes);
  backing_ = makeBacking(context, range_);
}

const Reservation::Mapping& Reservation::mappingAt(uint64_t address) const {
  const uint64_t offset = address - start();
  const auto next = mappings_.upper_bound(offset);
  require(next != mappings_.begin() && offset < endOf(*std::prev(next)));
  return std::prev(next)->second;
}

void Reservation::map(uint64_t address, const std::shared_ptr<PhysicalMemory>& memory) {
  const uint64_t offset = address - start();
  require(offset % mappingGranularity == 0 && memory->bytes <= bytes() - offset);
  const auto next = mappings_.lower_bound(offset + memory->bytes);
  require(next == mappings_.begin() || endOf(*std::prev(next)) <= offset);
  const Extent others =
      isEmpty() ? Extent{} : Extent{mappings_.begin()->first, endOf(*mappings_.rbegin())};
  change([&] {
    backing_->attach(offset, *memory, others);
    mappings_[offset] = {memory};
    ++memory->mappings;
  });
}

void Reservation::unmap(uint64_t address, uint64_t bytes) {
  const auto all = filling(address, bytes);
  context_.finish();
  change([&] {
    for (auto each = all.begin(); each != all.end(); each = mappings_.erase(each)) {
      backing_->detach(each->first, each->second.memory, /*isLast=*/mappings_.size() == 1);
      --each->second.memory->mappings;
    }
  });
}

void Reservation::setAccess(uint64_t address, uint64_t bytes, CUmemAccess_flags access) {
  const auto all = filling(address, bytes);
  change([&] {
    for (auto& [offset, mapping] : all) mapping.access = access;
  });
}

std::ranges::subrange<Reservation::Mappings::iterator> Reservation::filling(uint64_t address,
                                                                            uint64_t bytes) {
  const uint64_t offset = address - start();
  const auto first = mappings_.find(offset);
  auto last = first;
  uint64_t filled = 0;
  for (; filled < bytes; ++last) {
    require(last != mappings_.end() && last->first == offset + filled);
    filled += last->second.memory->bytes;
  }
  require(bytes > 0 && filled == bytes);
  return {first, last};
}

void Reservation::change(const std::function<void()>& action) {
  context_.memory().remap(range_, [&] {
    action();
    // Neighbours count as one allocation, so that a copy may run from one into the next.
    Memory::Table runs;
    Allocation* run = nullptr;
    uint64_t runEnd = 0;
    for (const auto& [offset, mapping] : mappings_) {
      if (mapping.access == CU_MEM_ACCESS_FLAGS_PROT_NONE) continue;
      if (run == nullptr || offset != runEnd) {
        run = &runs[start() + offset];
        *run = {.kind = AllocationKind::Virtual,
                .block = std::make_shared<Region>(backing_->regionAt(offset))};
      }
      run->bytes += mapping.memory->bytes;
      runEnd = offset + mapping.memory->bytes;
    }
    return runs;
  });
}

}  // namespace smelt::runtime::driver
