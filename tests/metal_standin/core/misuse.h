// Ends a program that breaks a rule of Metal, as Metal's validation layer does.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <sstream>
#include <string>

namespace standin {

template <typename... Parts>
std::string join(const Parts&... parts) {
  std::ostringstream text;
  (text << ... << parts);
  return text.str();
}

template <typename... Parts>
[[noreturn]] void misuse(const Parts&... message) {
  std::fprintf(stderr, "Metal stand-in: %s\n", join(message...).c_str());
  std::abort();
}

template <typename... Parts>
void require(bool condition, const Parts&... message) {
  if (!condition) misuse(message...);
}

}  // namespace standin
