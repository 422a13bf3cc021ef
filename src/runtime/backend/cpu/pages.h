#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <cstdint>

namespace smelt::runtime::cpu {

/// Zeroed, page-aligned memory that costs nothing until it is touched.
class Pages {
 public:
  Pages() = default;
  Pages(const Pages&) = delete;
  Pages& operator=(const Pages&) = delete;
  ~Pages() { release(); }

  /// Grows to at least `bytes`, losing the contents if it must grow. Null if there is no room.
  std::byte* reserve(uint64_t bytes) {
    if (bytes <= size_) return data_;
    release();
    void* data = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
    if (data == MAP_FAILED) return nullptr;
    data_ = static_cast<std::byte*>(data);
    size_ = bytes;
    return data_;
  }

 private:
  void release() {
    if (data_) munmap(data_, size_);
    data_ = nullptr;
    size_ = 0;
  }

  std::byte* data_ = nullptr;
  uint64_t size_ = 0;
};

}  // namespace smelt::runtime::cpu
