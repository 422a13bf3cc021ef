#pragma once

#include <string>

namespace smelt::runtime {

/// `text` in quotes, without its control characters.
inline std::string jsonString(const std::string& text) {
  std::string quoted = "\"";
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') quoted += '\\';
    if (static_cast<unsigned char>(letter) >= ' ') quoted += letter;
  }
  return quoted + '"';
}

}  // namespace smelt::runtime
