#include "runtime/api/driver/jit_logs.h"

#include "runtime/support/failure.h"

namespace smelt::runtime::driver {

JitLogs::JitLogs(unsigned count, const CUjit_option* options, void** values) {
  require(count == 0 || (options != nullptr && values != nullptr));
  Log notes;
  for (unsigned i = 0; i < count; ++i) {
    const CUjit_option option = options[i];
    Log& log = option < CU_JIT_ERROR_LOG_BUFFER ? notes : errors_;
    if (option == CU_JIT_INFO_LOG_BUFFER || option == CU_JIT_ERROR_LOG_BUFFER) {
      log.buffer = static_cast<char*>(values[i]);
    } else if (option == CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES ||
               option == CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES) {
      log.capacity = static_cast<unsigned>(reinterpret_cast<uintptr_t>(values[i]));
      log.used = &values[i];
    } else if (option == CU_JIT_WALL_TIME) {
      values[i] = nullptr;
    }
  }
  notes.set("");
  errors_.set("");
}

void JitLogs::Log::set(std::string_view text) const {
  if (buffer == nullptr || capacity == 0) return;
  const size_t length = text.copy(buffer, capacity - 1);
  buffer[length] = '\0';
  *used = reinterpret_cast<void*>(length);
}

}  // namespace smelt::runtime::driver
