#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <new>

namespace standin::shader {

// Zeroed memory that costs nothing until it is touched.
class Pages {
 public:
  explicit Pages(size_t bytes)
      : bytes_(bytes),
        start_(mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0)) {
    if (start_ == MAP_FAILED) throw std::bad_alloc();
    madvise(start_, bytes, MADV_NOHUGEPAGE);
  }
  ~Pages() { munmap(start_, bytes_); }
  Pages(const Pages&) = delete;
  Pages& operator=(const Pages&) = delete;

  template <typename T>
  T* as() const {
    return static_cast<T*>(start_);
  }

 private:
  size_t bytes_;
  void* start_;
};

}  // namespace standin::shader
