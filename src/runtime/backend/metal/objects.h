// Objective-C objects without ARC, which GNUstep's runtime lacks.
#pragma once

#import <Foundation/Foundation.h>
#import <Metal/Metal.h>

#include <string>
#include <utility>

namespace smelt::runtime::metal {

/// Owns one reference to an object.
template <class Pointer>
class Owned {
 public:
  Owned() = default;
  /// Takes over the reference that a method named new... or copy... returns.
  explicit Owned(Pointer object) : object_(object) {}
  Owned(Owned&& other) noexcept : object_(std::exchange(other.object_, nullptr)) {}
  Owned& operator=(Owned other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }
  ~Owned() {
    if (!object_) return;
    // Any thread may drop the last reference, and an object's end may autorelease others.
    @autoreleasepool {
      [object_ release];
    }
  }

  Pointer get() const { return object_; }
  explicit operator bool() const { return object_ != nullptr; }

 private:
  Pointer object_ = nullptr;
};

template <class Pointer>
Owned<Pointer> retained(Pointer object) {
  [object retain];
  return Owned<Pointer>(object);
}

/// Callers' threads have no pool, so every entry opens one. Unlike @autoreleasepool, this is
/// drained when an exception passes.
class Pool {
 public:
  Pool() = default;
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;
  ~Pool() { [pool_ drain]; }

 private:
  NSAutoreleasePool* pool_ = [NSAutoreleasePool new];
};

/// Empty if `text` is not UTF-8, since Metal raises an exception for nil.
inline NSString* toNative(const std::string& text) {
  NSString* native = [NSString stringWithUTF8String:text.c_str()];
  return native ? native : @"";
}

inline std::string fromNative(NSString* text) { return text ? [text UTF8String] : ""; }

inline std::string messageOf(NSError* error) {
  return error ? fromNative([error localizedDescription]) : "Metal gave no reason";
}

}  // namespace smelt::runtime::metal
