// printf, assert and trap, as records in the log that the runtime drains.
#include <stddef.h>

#include "support.h"

namespace smelt {
namespace {

using image::DeviceFault;
using image::LogHeader;
using image::LogRecord;
using image::LogStream;

/// Walks a format to find which arguments are printed by %s.
INLINE uint32_t findTextArguments(const char* format) {
  uint32_t texts = 0;
  uint32_t argument = 1;
  bool inConversion = false;
#pragma nounroll
  for (; *format != 0; ++format) {
    const char each = *format;
    const char lower = char(each | 0x20);
    const bool isLength =
        each == 'h' || lower == 'l' || each == 'j' || each == 'z' || each == 't' || each == 'q';
    const bool converts = inConversion && lower >= 'a' && lower <= 'z' && !isLength;
    if (converts && each == 's') texts |= argument;
    if (converts || (inConversion && each == '*')) argument <<= 1;
    inConversion = each == '%' ? !inConversion : inConversion && !converts;
  }
  return texts;
}

INLINE const char* textAt(uint64_t address) { return reinterpret_cast<const char*>(address); }

/// Copies text to `to` unless that is null, and returns the words that it takes.
INLINE uint32_t copyText(const char* text, char* to) {
  if (text == nullptr) text = "(null)";
  uint32_t length = 0;
  char each = 0;
#pragma nounroll
  do {
    each = text[length];
    if (to != nullptr) to[length] = each;
    ++length;
  } while (each != 0);
  return (length + 7) / 8;
}

/// Returns room for a record, or null if the log is full.
INLINE uint64_t* reserve(uint32_t words) {
  LogHeader* log = __smelt_log_address();
  const uint32_t bytes = words * 8;
  uint32_t used = __atomic_load_n(&log->used, __ATOMIC_RELAXED);
  do {
    if (bytes > log->capacity - used) {
      __atomic_fetch_add(&log->dropped, 1, __ATOMIC_RELAXED);
      return nullptr;
    }
  } while (!__atomic_compare_exchange_n(&log->used, &used, used + bytes, false, __ATOMIC_RELAXED,
                                        __ATOMIC_RELAXED));
  return reinterpret_cast<uint64_t*>(log + 1) + used / 8;
}

/// Writes the record's fields after its header unless `record` is null, and returns its words.
INLINE uint32_t fill(uint64_t* record, const char* format, const uint64_t* arguments,
                     uint32_t count, uint32_t texts) {
  const auto at = [&](uint32_t word) {
    return record == nullptr ? nullptr : reinterpret_cast<char*>(record + word);
  };
  uint32_t words = 1 + copyText(format, at(1));
#pragma nounroll
  for (uint32_t i = 0; i < count; ++i) {
    if ((texts >> i & 1) != 0) {
      words += copyText(textAt(arguments[i]), at(words));
    } else {
      if (record != nullptr) record[words] = arguments[i];
      ++words;
    }
  }
  return words;
}

INLINE void writeRecord(LogStream stream, const char* format, const uint64_t* arguments,
                        uint32_t count, uint32_t texts) {
  const uint32_t words = fill(nullptr, format, arguments, count, texts);
  uint64_t* record = reserve(words);
  if (record == nullptr) return;
  *reinterpret_cast<LogRecord*>(record) = {.bytes = words * 8, .stream = uint32_t(stream)};
  fill(record, format, arguments, count, texts);
}

/// Of the threads that trap, only the first says why.
INLINE void trapWith(const char* format, uint64_t argument, uint32_t count) {
  if (__atomic_exchange_n(&__smelt_log_address()->fault, uint32_t(DeviceFault::Trap),
                          __ATOMIC_RELAXED) == 0) {
    writeRecord(LogStream::Error, format, &argument, count, 0);
  }
}

OUTLINED void reportOverflow(uint32_t stackBytes) {
  trapWith(
      "smelt: recursion needs more than %u bytes of stack; compile with a larger --device-stack\n",
      stackBytes, 1);
}

OUTLINED void reportUnknownFunction() {
  trapWith("smelt: a kernel called through a pointer to no function of its own source file\n", 0,
           0);
}

OUTLINED void reportMatrixLayout() {
  trapWith(
      "smelt: this driver's cooperative matrices have an unknown layout; set "
      "SMELT_VULKAN_DISABLE=CooperativeMatrices\n",
      0, 0);
}

[[noreturn]] INLINE void fail(DeviceFault fault) {
  __atomic_store_n(&__smelt_log_address()->fault, uint32_t(fault), __ATOMIC_RELAXED);
  __smelt_exit();
}

}  // namespace

/// `pointers` has a bit for each argument that is a pointer; only those can be text.
EXPORT int __smelt_printf(const char* format, const uint64_t* arguments, uint32_t count,
                          uint32_t pointers) {
  if (format == nullptr) return -1;
  writeRecord(LogStream::Output, format, arguments, count,
              pointers == 0 ? 0 : pointers & findTextArguments(format));
  return int(count);
}

EXPORT void __assertfail(const char* message, const char* file, unsigned line, const char* function,
                         size_t charSize) {
  const uint64_t arguments[] = {uint64_t(file),
                                line,
                                uint64_t(function),
                                uint64_t(__nvvm_read_ptx_sreg_ctaid_x()),
                                uint64_t(__nvvm_read_ptx_sreg_ctaid_y()),
                                uint64_t(__nvvm_read_ptx_sreg_ctaid_z()),
                                uint64_t(__nvvm_read_ptx_sreg_tid_x()),
                                uint64_t(__nvvm_read_ptx_sreg_tid_y()),
                                uint64_t(__nvvm_read_ptx_sreg_tid_z()),
                                uint64_t(message)};
  writeRecord(LogStream::Error,
              "%s:%u: %s: block: [%u,%u,%u], thread: [%u,%u,%u] Assertion `%s` failed.\n",
              arguments, 10, 0b10'0000'0101);
  fail(DeviceFault::Assertion);
}

EXPORT void __smelt_stack_overflow(uint32_t stackBytes) { reportOverflow(stackBytes); }
EXPORT void __smelt_unknown_function() { reportUnknownFunction(); }
EXPORT void __smelt_wrong_matrix_layout() { reportMatrixLayout(); }
EXPORT void __smelt_trap() { fail(DeviceFault::Trap); }

}  // namespace smelt
