#pragma once

#include <cstdio>
#include <map>
#include <mutex>

#include "runtime/backend/backend.h"

namespace smelt::runtime {

/// One launch, copy or fill of the program's. The device may run it in several parts.
struct Activity {
  std::string name;     ///< A kernel's may be mangled.
  uint32_t stream = 0;  ///< Stream::number.
  bool isKernel = false;
  Dimensions grid{};  ///< Zeros unless the kernel is one of ours.
  Dimensions block{};
  uint64_t sharedBytes = 0;
  bool isCounted = false;  ///< The trace has seen one of its parts.
};

/// When a part of an activity ran, in nanoseconds.
struct Span {
  std::shared_ptr<Activity> activity;
  uint64_t bytes = 0;  ///< For a copy or a fill.
  int64_t start = 0;
  int64_t end = 0;
};

/// The timeline of SMELT_TRACE and the totals of SMELT_PROFILE. Any thread may use it.
class Trace {
 public:
  /// With an empty `path` it keeps only totals.
  Trace(const std::string& path, const std::string& device);

  /// Spans in order, on the device's clock. All of them lay between the two times on the host's.
  void addFromDevice(std::span<const Span> spans, int64_t notBefore, int64_t notAfter);
  void addFromHost(const Span& span);

  /// A table of the time that each kernel and each kind of copy has taken, the longest first.
  std::string summary() const;

 private:
  struct Total {
    std::string title;
    uint64_t calls = 0;
    int64_t nanoseconds = 0;
  };

  void add(const Span& span, int64_t offset);
  Total& totalOf(const std::string& name);
  void nameTrack(uint32_t stream);
  void flush();

  const std::string path_;
  const int64_t origin_;
  mutable std::mutex mutex_;
  std::unique_ptr<FILE, int (*)(FILE*)> file_{nullptr, std::fclose};
  std::string unwritten_;
  std::vector<bool> namedTracks_;
  std::optional<int64_t> deviceOffset_;  ///< From the device's clock to the host's.
  int64_t lastEnd_ = 0;
  std::map<std::string, Total> totals_;
};

}  // namespace smelt::runtime
