#include "runtime/checker/bounds.h"

#include "runtime/checker/faults.h"
#include "runtime/support/platform.h"

namespace smelt::runtime::checker {
namespace {

using image::CheckEvent;
using image::CheckSite;
using image::ObjectKind;

bool isNull(const Request& request) {
  return request.address < 64 * kibibyte || (request.origin == 0 && request.address < UINT32_MAX);
}

std::string actionOf(const Request& access) {
  const bool isAtomic = access.site.event == CheckEvent::Update;
  std::string verb = access.site.event == CheckEvent::Read ? "read" : "write";
  if (access.site.detail == image::AccessDetail::Length) return verb;
  return (isAtomic ? "atomic update" : verb) + " of " + counted(access.bytes(), "byte");
}

}  // namespace

Bounds::Bounds(const Allocations& allocations, uint32_t dynamicSharedBytes,
               const image::HeapHeader* heap)
    : allocations_(allocations), dynamicSharedBytes_(dynamicSharedBytes) {
  if (!heap) return;
  libraryHeap_ = {reinterpret_cast<uint64_t>(heap + 1) + (heap->units / 8),
                  uint64_t{heap->units} * image::heapUnitBytes, "the heap"};
}

void Bounds::declare(const Request& request) {
  if (request.site.object != ObjectKind::Local) sharedTag_ = tagOf(request.address);
  if (std::ranges::find(arrays_, request.address, &Extent::start) == arrays_.end())
    arrays_.push_back(objectAt(request.address, request.site));
}

bool Bounds::allows(const Request& access) {
  const uint64_t bytes = access.bytes();
  if (bytes == 0) return true;
  if ((access.address & (access.site.alignment - 1U)) != 0) return false;
  if (access.site.object != ObjectKind::Unknown)
    return Extent{.start = access.origin, .bytes = objectBytes(access.site)}.holds(access.address,
                                                                                   bytes);

  Remembered& last = bySite_[reinterpret_cast<uintptr_t>(&access.site) % bySite_.size()];
  const uint64_t heapFrees = allocations_.heapFrees();
  if (last.heapFrees == heapFrees && last.extent.holds(access.address, bytes)) return true;
  std::optional<Extent> extent = nearest(access.address);
  if (!extent || extent->isFreed || !extent->holds(access.address, bytes)) return false;
  last = {std::move(*extent), heapFrees};
  return true;
}

Bounds::Verdict Bounds::explain(const Request& access) const {
  const std::optional<Extent> extent = intended(access);
  const std::string action = actionOf(access);
  std::string where = locate(access);
  if (access.site.detail == image::AccessDetail::Length)
    where = "it takes " + counted(access.bytes(), "byte") + ", and " + where;
  if (!extent) return {"invalid " + action, where};
  if (extent->isFreed) return {"use after free: " + action, where};
  if (!extent->holds(access.address, access.bytes())) return {"out-of-bounds " + action, where};
  return {"misaligned " + action,
          where + "; it must be a multiple of " + std::to_string(access.site.alignment)};
}

std::string Bounds::locate(const Request& request) const {
  if (const std::optional<Extent> extent = intended(request)) {
    return "the address is at offset " +
           std::to_string(static_cast<int64_t>(request.address - extent->start)) + " in " +
           extent->name + ", which " + (extent->isFreed ? "had " : "has ") +
           counted(extent->bytes, "byte") + (extent->isFreed ? " and has been freed" : "");
  }
  const std::string address = "the address " + hexadecimal(request.address);
  if (isNull(request)) return address + " comes from a null pointer";
  const bool isMapped = platform::isMapped(reinterpret_cast<const void*>(request.address));
  return address + " is in no allocation" + (isMapped ? "; it may be the host's memory" : "");
}

uint64_t Bounds::objectBytes(const CheckSite& site) const {
  return site.object == ObjectKind::DynamicShared ? dynamicSharedBytes_ : site.objectBytes;
}

Extent Bounds::objectAt(uint64_t start, const CheckSite& site) const {
  constexpr std::array kinds = {"", "local variable", "shared variable", "dynamic shared memory",
                                "variable"};
  std::string name = kinds.at(static_cast<size_t>(site.object));
  if (*site.objectName() != 0) name = name + " '" + site.objectName() + "'";
  return {start, objectBytes(site), name};
}

std::optional<Extent> Bounds::nearest(uint64_t address) const {
  if (isInLibraryHeap(address)) return libraryHeap_;
  if (tagOf(address) == 0) return allocations_.nearest(address);
  const auto closest = std::ranges::min_element(
      arrays_, {}, [&](const Extent& array) { return array.distanceTo(address); });
  return closest != arrays_.end() ? std::optional(*closest) : std::nullopt;
}

std::optional<Extent> Bounds::intended(const Request& request) const {
  if (request.site.object != ObjectKind::Unknown) return objectAt(request.origin, request.site);
  std::optional<Extent> near = nearest(request.address);
  if (near && near->holds(request.address, 1)) return near;
  if (auto home = nearest(request.origin); home && home->holds(request.origin, 0)) return home;
  if (near && near->distanceTo(request.address) <= Allocations::marginFor(near->bytes)) return near;
  return std::nullopt;
}

}  // namespace smelt::runtime::checker
