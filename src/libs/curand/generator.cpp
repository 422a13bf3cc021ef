#include "libs/curand/generator.h"

#include <algorithm>

namespace smelt::curand {

void Generator::setSeed(uint64_t seed) {
  seed_ = seed;
  position_.reset();
}

void Generator::setOffset(uint64_t offset) {
  offset_ = offset;
  position_.reset();
}

void Generator::prepare() {
  if (position_) return;
  if (!isPhilox_) {
    if (isOnHost_) {
      hostStates_.resize(xorwowSequences);
    } else if (states() == nullptr) {
      deviceStates_ = libs::DeviceArray<curandState>(xorwowSequences);
    }
    run(SeedXorwow{states(), seed_, offset_}, xorwowSequences);
  }
  position_ = offset_;
}

void Generator::generate(const Request& request) {
  prepare();
  if (request.isDouble) {
    generateAs<true>(request);
  } else {
    generateAs<false>(request);
  }
}

template <bool IsDouble>
void Generator::generateAs(const Request& request) {
  const uint64_t position = position_.value_or(offset_);
  if (isPhilox_) {
    // An item must not straddle two sequences.
    const unsigned words = request.wordsPerItem();
    const uint64_t first = (position + words - 1) / words * words;
    run(DrawPhilox<IsDouble>{request, seed_, first}, request.items);
    position_ = first + request.items * words;
  } else {
    const auto firstSequence = static_cast<unsigned>(position % xorwowSequences);
    run(DrawXorwow<IsDouble>{request, states(), firstSequence},
        std::min<uint64_t>(request.items, xorwowSequences));
    position_ = position + request.items;
  }
}

template <class Job>
void Generator::run(const Job& job, uint64_t threads) const {
  if (!isOnHost_) return launchJob(job, threads, stream_);
  for (uint64_t thread = 0; thread < threads; ++thread) job(thread);
}

}  // namespace smelt::curand
