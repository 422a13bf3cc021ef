#pragma once

#include <cstdint>
#include <mutex>
#include <unordered_map>

#include "runtime/support/failure.h"

namespace smelt::runtime {

/// A base that gives an object a handle for as long as it lives, whoever owns it. Handles are never
/// reused, so a stale one is an error and not a crash.
template <class Handle, class Object>
class Handled {
 public:
  Handled(const Handled&) = delete;

  Handle handle() const { return handle_; }

  static Object& find(Handle handle) {
    const std::scoped_lock lock(table().mutex);
    const auto entry = table().objects.find(handle);
    require(entry != table().objects.end());
    return static_cast<Object&>(*entry->second);
  }

 private:
  friend Object;

  struct Table {
    std::mutex mutex;
    uintptr_t last = 0x1000;
    std::unordered_map<Handle, Handled*> objects;
  };

  Handled() {
    const std::scoped_lock lock(table().mutex);
    handle_ = reinterpret_cast<Handle>(table().last += 16);
    table().objects.emplace(handle_, this);
  }

  ~Handled() {
    const std::scoped_lock lock(table().mutex);
    table().objects.erase(handle_);
  }

  /// Never destroyed: static destructors may still use their graphs.
  static Table& table() {
    static auto* instance = new Table;
    return *instance;
  }

  Handle handle_;
};

}  // namespace smelt::runtime
