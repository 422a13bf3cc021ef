#include "runtime/core/cadence.h"

#include <bit>

namespace smelt::runtime {
namespace {

/// Starting early wins at most the pause, and costs a batch if more commands follow.
constexpr std::chrono::microseconds shortestPause{15};

/// One pause that is three rounds from being forgotten, so that a place is unknown until then.
constexpr uint16_t untried = 1 << 13;

}  // namespace

Cadence::Cadence() { pauses_.fill(untried); }

Outlook Cadence::addCommand(Time now) {
  learn(now);
  const size_t place = commands_++;
  if (place >= pauses_.size()) return Outlook::Unknown;
  // A single pause may have been the building of a pipeline, or the system's doing.
  const int pauses = std::popcount(pauses_[place]);
  if (pauses == 1) return Outlook::Unknown;
  return pauses == 0 ? Outlook::GoesOn : Outlook::Pauses;
}

void Cadence::addWait(Time now) {
  learn(now);
  commands_ = 0;
}

void Cadence::learn(Time now) {
  if (commands_ > 0 && commands_ <= pauses_.size()) {
    uint16_t& pauses = pauses_[commands_ - 1];
    pauses = pauses << 1 | (now - last_ >= shortestPause ? 1 : 0);
  }
  last_ = now;
}

}  // namespace smelt::runtime
