#include "runtime/core/graphs/user_objects.h"

namespace smelt::runtime {

UserObject::~UserObject() {
  try {
    context_.queue().enqueueHostFunction(
        [destroy = destroy_, pointer = pointer_] { destroy(pointer); });
  } catch (const Failure&) {
    destroy_(pointer_);  // The device has failed or is being reset, and will run no more.
  }
}

void UserReferences::retain(UserObject& object, unsigned count) {
  require(count > 0 && count <= INT_MAX);
  counts_[object.shared_from_this()] += count;
}

void UserReferences::release(UserObject& object, unsigned count) {
  const auto held = counts_.find(object.shared_from_this());
  require(count > 0 && held != counts_.end() && count <= held->second);
  held->second -= count;
  if (held->second == 0) counts_.erase(held);
}

}  // namespace smelt::runtime
