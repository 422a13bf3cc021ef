#pragma once

#include <map>
#include <memory>

#include "runtime/core/context.h"
#include "runtime/core/graphs/handled.h"

namespace smelt::runtime {

/// Something of the program's that graphs keep alive. Its destructor runs as a host function, and
/// so after every launch that could use it.
class UserObject : public Handled<cudaUserObject_t, UserObject>,
                   public std::enable_shared_from_this<UserObject> {
 public:
  UserObject(Context& context, cudaHostFn_t destroy, void* pointer)
      : context_(context), destroy_(destroy), pointer_(pointer) {}
  ~UserObject();

 private:
  Context& context_;
  cudaHostFn_t destroy_;
  void* const pointer_;
};

/// The counted references that the program, or one graph, holds.
class UserReferences {
 public:
  void retain(UserObject& object, unsigned count);
  void release(UserObject& object, unsigned count);

 private:
  std::map<std::shared_ptr<UserObject>, uint64_t> counts_;
};

}  // namespace smelt::runtime
