#include "runtime/core/print_format.h"

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <optional>
#include <string_view>

#include "runtime/support/arithmetic.h"

namespace smelt::runtime {
namespace {

constexpr size_t slotBytes = 8;

/// Reads a record, which a faulty kernel may have damaged.
class RecordReader {
 public:
  explicit RecordReader(std::span<const std::byte> bytes)
      : rest_(reinterpret_cast<const char*>(bytes.data()), bytes.size()) {}

  template <class Value>
  std::optional<Value> number() {
    static_assert(sizeof(Value) == slotBytes);
    if (rest_.size() < slotBytes) return std::nullopt;
    Value value{};
    rest_.copy(reinterpret_cast<char*>(&value), slotBytes);
    rest_.remove_prefix(slotBytes);
    return value;
  }

  std::optional<std::string> text() {
    const size_t length = rest_.find('\0');
    if (length == std::string_view::npos) return std::nullopt;
    std::string value(rest_.substr(0, length));
    rest_.remove_prefix(std::min<size_t>(rest_.size(), roundUp(length + 1, slotBytes)));
    return value;
  }

 private:
  std::string_view rest_;
};

template <class Value>
std::string print(const std::string& format, Value value) {
  const int length = std::snprintf(nullptr, 0, format.c_str(), value);
  std::string text(std::max(length, 0), '\0');
  std::snprintf(text.data(), text.size() + 1, format.c_str(), value);
  return text;
}

std::string takeAny(std::string_view& text, std::string_view characters) {
  const std::string taken(text.substr(0, text.find_first_not_of(characters)));
  text.remove_prefix(taken.size());
  return taken;
}

/// A width or a precision: digits, or an argument for '*'.
std::string takeCount(std::string_view& format, RecordReader& arguments) {
  if (!format.starts_with('*')) return takeAny(format, "0123456789");
  format.remove_prefix(1);
  const auto count = static_cast<int32_t>(arguments.number<uint64_t>().value_or(0));
  return count == 0 ? "" : std::to_string(count);
}

std::optional<std::string> convert(const std::string& head, const std::string& size, char kind,
                                   RecordReader& arguments) {
  if (kind == '%') return "%";
  if (kind == 's') {
    const std::optional<std::string> text = arguments.text();
    return text ? std::optional(print(head + kind, text->c_str())) : std::nullopt;
  }
  if (std::string_view("aAeEfFgG").find(kind) != std::string_view::npos) {
    const std::optional<double> value = arguments.number<double>();
    return value ? std::optional(print(head + kind, *value)) : std::nullopt;
  }
  if (std::string_view("cdiouxXp").find(kind) == std::string_view::npos) return std::nullopt;
  const auto value = arguments.number<unsigned long long>();
  if (!value) return std::nullopt;
  // As CUDA prints it on Linux; Apple's C library would print 0x0.
  if (kind == 'p' && *value == 0) return print(head.substr(0, head.find('.')) + 's', "(nil)");
  if (kind == 'p') return print(head + kind, reinterpret_cast<void*>(*value));
  if (kind == 'c') return print(head + kind, static_cast<int>(*value));
  if (size.empty() || size == "h" || size == "hh") {
    return print(head + size + kind, static_cast<unsigned>(*value));
  }
  return print(head + "ll" + kind, *value);
}

/// Consumes the conversion at the start of `format`.
std::string takeConversion(std::string_view& format, RecordReader& arguments) {
  const std::string_view whole = format;
  format.remove_prefix(1);
  std::string head = "%" + takeAny(format, "-+ #0");
  head += takeCount(format, arguments);
  if (format.starts_with('.')) {
    format.remove_prefix(1);
    const std::string precision = takeCount(format, arguments);
    if (!precision.starts_with('-')) head += "." + precision;
  }
  const std::string size = takeAny(format, "hlLjzt");
  if (format.empty()) return std::string(whole);
  const char kind = format.front();
  format.remove_prefix(1);
  return convert(head, size, kind, arguments)
      .value_or(std::string(whole.substr(0, whole.size() - format.size())));
}

}  // namespace

std::string formatRecord(std::span<const std::byte> record) {
  RecordReader reader(record);
  const std::string whole = reader.text().value_or("");
  std::string text;
  for (std::string_view format = whole; !format.empty();) {
    const std::string_view literal = format.substr(0, format.find('%'));
    text += literal;
    format.remove_prefix(literal.size());
    if (!format.empty()) text += takeConversion(format, reader);
  }
  return text;
}

}  // namespace smelt::runtime
