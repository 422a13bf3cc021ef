#pragma once

#include <cuda.h>

#include <string_view>

namespace smelt::runtime::driver {

/// The buffers for messages that a program names among its JIT options.
class JitLogs {
 public:
  /// Empties them. The two arrays must outlive this.
  JitLogs(unsigned count, const CUjit_option* options, void** values);

  void setError(std::string_view text) const { errors_.set(text); }

 private:
  struct Log {
    char* buffer = nullptr;
    size_t capacity = 0;
    void** used = nullptr;  ///< The option that gave the capacity.

    void set(std::string_view text) const;
  };

  Log errors_;
};

}  // namespace smelt::runtime::driver
