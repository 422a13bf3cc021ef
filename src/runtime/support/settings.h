// The environment variables that steer the runtime.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace smelt::runtime {

/// Empty if the variable is not set.
std::string setting(const char* name);

/// Fails loudly if the variable is set to anything but a number from `least` to `most`.
std::optional<uint32_t> numberSetting(const char* name, uint32_t least, uint32_t most);

/// The words of a list that commas or spaces separate.
std::vector<std::string> listSetting(const char* name);

/// Where SMELT_CAPTURE asks for a trace; empty if it does not.
inline std::string capturePath() { return setting("SMELT_CAPTURE"); }

}  // namespace smelt::runtime
