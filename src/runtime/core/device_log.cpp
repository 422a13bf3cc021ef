#include "runtime/core/device_log.h"

#include <algorithm>
#include <cstdio>
#include <cstring>

#include "runtime/core/print_format.h"
#include "runtime/support/failure.h"

namespace smelt::runtime {
namespace {

void printRecords(std::span<const std::byte> records) {
  image::LogRecord record{};
  while (records.size() >= sizeof record) {
    std::memcpy(&record, records.data(), sizeof record);
    if (record.bytes < sizeof record || record.bytes > records.size()) break;
    const std::string text = formatRecord(records.first(record.bytes).subspan(sizeof record));
    const bool isError = record.stream == static_cast<uint32_t>(image::LogStream::Error);
    std::fwrite(text.data(), 1, text.size(), isError ? stderr : stdout);
    records = records.subspan(record.bytes);
  }
  std::fflush(stdout);
}

/// In one load, since each may take a microsecond to cross a bus.
image::LogHeader loadWhole(const volatile image::LogHeader& header) {
  using Words = uint32_t __attribute__((vector_size(sizeof(image::LogHeader))));
  struct [[gnu::packed, gnu::may_alias]] Unaligned {
    Words words;
  };
  const Words words = reinterpret_cast<const volatile Unaligned&>(header).words;
  return {.fault = words[0], .used = words[1], .capacity = words[2], .dropped = words[3]};
}

}  // namespace

void DeviceLog::setCapacity(uint64_t bytes) {
  const std::scoped_lock lock(mutex_);
  require(!block_);
  capacity_ = roundUp(std::clamp(bytes, 4 * kibibyte, 2048 * mebibyte), 256);
}

uint64_t DeviceLog::address() {
  // Reading the header can cross a bus, so programs that only assert are spared it.
  if (hasPrinted_ && header_.load()->used > capacity_ / 2) drain();
  const std::scoped_lock lock(mutex_);
  if (!block_) {
    block_ = heap_.allocate(sizeof(image::LogHeader) + capacity_);
    header_ = new (block_->host()) image::LogHeader{.capacity = static_cast<uint32_t>(capacity_)};
  }
  return block_->address();
}

void DeviceLog::drain() {
  const volatile image::LogHeader* header = header_;
  if (!header) return;
  const image::LogHeader seen = loadWhole(*header);
  if (seen.used == 0 && seen.fault == 0 && seen.dropped == 0) return;
  queue_.whilePaused([this] { takeRecords(); });
}

void DeviceLog::takeRecords() {
  volatile image::LogHeader& header = *header_;
  const std::byte* start = block_->host() + sizeof header;
  const uint64_t used = header.used;
  printRecords(std::vector(start, start + std::min(used, capacity())));
  hasPrinted_ = true;

  const auto fault = static_cast<image::DeviceFault>(header.fault);
  if (fault != image::DeviceFault::None) {
    queue_.fail(fault == image::DeviceFault::Assertion ? cudaErrorAssert : cudaErrorLaunchFailure);
  } else if (header.dropped != 0) {
    warn("device printf output was lost; raise cudaLimitPrintfFifoSize, or synchronise more often");
  }
  header.used = 0;
  header.dropped = 0;
  header.fault = 0;
}

}  // namespace smelt::runtime
