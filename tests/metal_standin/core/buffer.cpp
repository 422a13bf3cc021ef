#include "core/buffer.h"

#include <sys/mman.h>

#include <atomic>

#include "core/misuse.h"
#include "core/settings.h"
#include "shader/unchecked.h"

namespace standin {
namespace {

// Linux maps nothing here unless asked to, so a host access through a GPU address faults.
constexpr uint64_t firstGpuAddress = uint64_t{1} << 40;

std::atomic<uint64_t> nextGpuAddress = firstGpuAddress;
std::atomic<uint64_t> liveBytes = 0;

uint64_t wholePages(uint64_t bytes) { return (bytes + pageBytes - 1) / pageBytes * pageBytes; }

/// Leaves a gap and reuses nothing, so that overruns and stale addresses fault.
uint64_t takeGpuAddresses(uint64_t length) {
  const uint64_t span = wholePages(length) + pageBytes;
  const uint64_t address = nextGpuAddress.fetch_add(span);
  require(address + span <= shader::gpuAddressLimit, "there are no GPU addresses left");
  return address;
}

bool isPossible(uint64_t length) { return length != 0 && length <= settings().maxBufferBytes; }

}  // namespace

std::shared_ptr<Buffer> Buffer::allocate(uint64_t length, BufferOptions options) {
  if (!isPossible(length)) return nullptr;
  const uint64_t mapped = wholePages(length) + pageBytes;
  void* mapping = mmap(nullptr, mapped, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (mapping == MAP_FAILED) return nullptr;
  auto* aligned = reinterpret_cast<void*>(wholePages(reinterpret_cast<uintptr_t>(mapping)));
  return std::make_shared<Buffer>(aligned, length, options, [=] { munmap(mapping, mapped); });
}

std::shared_ptr<Buffer> Buffer::wrap(void* pages, uint64_t length, BufferOptions options,
                                     std::function<void()> release) {
  require(pages && reinterpret_cast<uintptr_t>(pages) % pageBytes == 0 && length % pageBytes == 0,
          "a no-copy buffer must be whole pages of 16 KiB, not ", length, " bytes at ", pages);
  require(!options.isPrivate, "a no-copy buffer cannot be private");
  if (!isPossible(length)) return nullptr;
  return std::make_shared<Buffer>(pages, length, options, std::move(release));
}

uint64_t Buffer::totalBytes() { return liveBytes; }

Buffer::Buffer(void* host, uint64_t length, BufferOptions options, std::function<void()> release)
    : host_(static_cast<std::byte*>(host)),
      length_(length),
      gpuAddress_(shader::isUnchecked() ? reinterpret_cast<uintptr_t>(host)
                                        : takeGpuAddresses(length)),
      options_(options),
      release_(std::move(release)) {
  liveBytes += allocatedBytes();
}

Buffer::~Buffer() {
  liveBytes -= allocatedBytes();
  release_();
}

uint64_t Buffer::allocatedBytes() const { return wholePages(length_); }

void* Buffer::contents() const {
  require(!options_.isPrivate, "the host cannot reach the contents of a private buffer");
  return host_;
}

shader::Range Buffer::range(bool readable, bool writable) const {
  return {gpuAddress_, length_, host_, readable, writable};
}

uint64_t allocatedBytes(const Buffers& buffers) {
  uint64_t bytes = 0;
  for (const auto& buffer : buffers) bytes += buffer->allocatedBytes();
  return bytes;
}

void requireFitInWorkingSet(const Buffers& buffers) {
  const uint64_t bytes = allocatedBytes(buffers);
  require(bytes <= settings().workingSetBytes, bytes, " resident bytes exceed the working set of ",
          settings().workingSetBytes);
}

}  // namespace standin
