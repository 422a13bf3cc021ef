#include "core/residency_set.h"

#include "core/misuse.h"

namespace standin {

void ResidencySet::add(std::shared_ptr<Buffer> buffer) {
  const std::lock_guard lock(mutex_);
  staged_.insert(std::move(buffer));
}

void ResidencySet::remove(const std::shared_ptr<Buffer>& buffer) {
  const std::lock_guard lock(mutex_);
  staged_.erase(buffer);
}

void ResidencySet::clear() {
  const std::lock_guard lock(mutex_);
  staged_.clear();
}

void ResidencySet::commit() {
  const std::lock_guard lock(mutex_);
  requireFitInWorkingSet(staged_);
  committed_ = staged_;
}

Buffers ResidencySet::staged() const {
  const std::lock_guard lock(mutex_);
  return staged_;
}

Buffers ResidencySet::committed() const {
  const std::lock_guard lock(mutex_);
  return committed_;
}

void attach(ResidencySets& sets, std::shared_ptr<ResidencySet> set) {
  constexpr size_t limit = 32;
  sets.insert(std::move(set));
  require(sets.size() <= limit, "at most ", limit, " residency sets can be attached");
}

}  // namespace standin
