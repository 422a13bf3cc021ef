// After the heading, each line is a word and its fields, which are bytes in hexadecimal.
#include "image/module_file.h"

#include <cstring>
#include <string_view>

namespace smelt::image {
namespace {

constexpr std::string_view heading = "// Kernels compiled by Smelt, in module format ";
constexpr std::string_view digits = "0123456789abcdef";

void appendLine(std::string& text, const char* word,
                std::initializer_list<std::string_view> fields) {
  text += word;
  for (const std::string_view field : fields) {
    text += ' ';
    for (const unsigned char byte : field) {
      text += digits[byte / 16];
      text += digits[byte % 16];
    }
  }
  text += '\n';
}

class Reader {
 public:
  explicit Reader(const char* text) : next_(text) {}

  /// Up to a space or the line's end. A tool may have changed those to CR LF.
  std::string_view word() {
    const std::string_view found(next_, std::strcspn(next_, " \r\n"));
    next_ += found.size();
    if (*next_ == '\r') ++next_;
    if (*next_ == '\0') throw FormatError("the module is cut short");
    ++next_;
    return found;
  }

  std::string field() {
    const std::string_view text = word();
    std::string bytes(text.size() / 2, '\0');
    for (size_t i = 0; i < bytes.size(); ++i)
      bytes[i] = static_cast<char>((valueOf(text[2 * i]) * 16) + valueOf(text[(2 * i) + 1]));
    return bytes;
  }

 private:
  static int valueOf(char digit) {
    if (digit >= '0' && digit <= '9') return digit - '0';
    if (digit >= 'a' && digit <= 'f') return digit - 'a' + 10;
    throw FormatError("the module is damaged");
  }

  const char* next_;
};

}  // namespace

std::string printModule(const ModuleFile& module) {
  std::string text = std::string(heading) + std::to_string(moduleFormatVersion) + "\n";
  appendLine(text, "image", {module.image});
  appendLine(text, "cpu", {module.cpuLibrary});
  for (const auto& [expression, symbol] : module.symbols)
    appendLine(text, "symbol", {expression, symbol});
  appendLine(text, "unit", {module.unit});
  return text + "end\n";
}

bool isModule(const char* text) { return std::strncmp(text, heading.data(), heading.size()) == 0; }

ModuleFile parseModule(const char* text) {
  if (!isModule(text)) throw FormatError("the module was not compiled by Smelt");
  Reader reader(text + heading.size());
  if (const std::string version(reader.word()); version != std::to_string(moduleFormatVersion)) {
    throw FormatError("the module has format " + version + ", but this runtime reads format " +
                      std::to_string(moduleFormatVersion));
  }
  ModuleFile module;
  for (std::string_view word = reader.word(); word != "end"; word = reader.word()) {
    if (word == "image") {
      module.image = reader.field();
    } else if (word == "cpu") {
      module.cpuLibrary = reader.field();
    } else if (word == "unit") {
      module.unit = reader.field();
    } else if (word == "symbol") {
      const std::string expression = reader.field();
      module.symbols[expression] = reader.field();
    } else {
      throw FormatError("the module is damaged");
    }
  }
  return module;
}

}  // namespace smelt::image
