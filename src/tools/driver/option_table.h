// Every option of smeltcc, under nvcc's two names for it.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "tools/driver/options.h"

namespace smelt::driver {

enum class Takes : uint8_t {
  Nothing,
  Value,
  List,   ///< Values between commas.
  Flags,  ///< Another tool's flags, between commas or spaces.
};

struct Option {
  std::string_view longName;   ///< Follows "--".
  std::string_view shortName;  ///< Follows "-". A value may directly follow a one-letter name.
  Takes takes = Takes::Nothing;
  /// Called for each value; throws std::invalid_argument with what was expected. May be empty.
  std::function<void(Options&, const std::string&)> apply;
  std::string_view help;  ///< Empty if --help leaves the option out.
};

std::span<const Option> optionTable();

/// The options that Smelt accepts and has no use for, and those that it must refuse.
std::span<const Option> foreignOptionTable();

}  // namespace smelt::driver
