#include "runtime/support/settings.h"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <iterator>
#include <sstream>

#include "runtime/support/failure.h"

namespace smelt::runtime {

std::string setting(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

std::optional<uint32_t> numberSetting(const char* name, uint32_t least, uint32_t most) {
  const std::string text = setting(name);
  if (text.empty()) return std::nullopt;
  uint32_t number = 0;
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, number);
  if (error != std::errc() || stop != end || number < least || number > most) {
    failLoudly(cudaErrorInitializationError, std::string(name) + " is '" + text +
                                                 "', not a number from " + std::to_string(least) +
                                                 " to " + std::to_string(most));
  }
  return number;
}

std::vector<std::string> listSetting(const char* name) {
  std::string text = setting(name);
  std::ranges::replace(text, ',', ' ');
  std::istringstream words(text);
  return {std::istream_iterator<std::string>(words), {}};
}

}  // namespace smelt::runtime
