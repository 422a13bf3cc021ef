// Device memory is coherent only within a threadgroup. So when a threadgroup reads a word that
// another has written in the same dispatch, it gets the value from before the dispatch, unless both
// accesses are coherent. A word that several threadgroups have written is never stale.
#pragma once

#include <atomic>
#include <cstring>
#include <map>
#include <utility>

#include "shader/runner/pages.h"
#include "shader/shader.h"

namespace standin::shader {

// Stamps name threadgroups, and rise from one dispatch to the next.
struct Stamps {
  // Stands for several threadgroups of this dispatch. Lower stamps are from earlier dispatches.
  uint32_t several = 0;
  uint32_t own = 0;
};

// What has happened to one word of device memory.
struct alignas(8) WordHistory {
  uint32_t oldValue;
  uint32_t writer : 31;
  uint32_t coherent : 1;

  bool isStaleFor(Stamps reader, bool coherentRead) const {
    return writer > reader.several && writer != reader.own && !(coherent && coherentRead);
  }
};

// Out of line, so that reads stay short.
[[gnu::noinline]] inline void recordWrite(std::atomic<WordHistory>& history, const std::byte* word,
                                          Stamps stamps, bool coherent) {
  WordHistory before = history.load(std::memory_order_relaxed);
  WordHistory after;
  do {
    if (before.writer == stamps.several) return;
    if (before.writer == stamps.own && before.coherent == coherent) return;
    after = {before.oldValue, stamps.own, coherent};
    if (before.writer < stamps.several) {
      std::memcpy(&after.oldValue, word, sizeof after.oldValue);
    } else if (before.writer != stamps.own) {
      after.writer = stamps.several;
    }
  } while (!history.compare_exchange_weak(before, after));
}

// The histories of the ranges in use. Rising stamps save clearing them between dispatches.
class Histories {
 public:
  static constexpr uint64_t stampCount = uint64_t{1} << 31;

  // Returns the stamp for several threadgroups. Those after it are for each one in turn.
  uint32_t beginDispatch(uint64_t threadgroups) {
    previous_ = std::move(current_);
    current_.clear();
    if (nextStamp_ + threadgroups >= stampCount) {
      previous_.clear();
      nextStamp_ = 1;
    }
    return std::exchange(nextStamp_, nextStamp_ + threadgroups + 1);
  }

  std::atomic<WordHistory>* of(const Range& range) {
    const Key key{range.gpuAddress, range.length};
    if (auto kept = previous_.extract(key)) current_.insert(std::move(kept));
    const size_t bytes = (range.length / sizeof(uint32_t) + 1) * sizeof(WordHistory);
    return current_.try_emplace(key, bytes).first->second.as<std::atomic<WordHistory>>();
  }

 private:
  using Key = std::pair<uint64_t, uint64_t>;

  std::map<Key, Pages> current_;
  std::map<Key, Pages> previous_;
  uint64_t nextStamp_ = 1;
};

}  // namespace standin::shader
