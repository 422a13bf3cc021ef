#pragma once

#include <cstddef>
#include <span>
#include <string>

namespace smelt::runtime {

/// The text of one device printf call, from what follows its image::LogRecord. A conversion that
/// is unknown, or has no argument, appears as it was written.
std::string formatRecord(std::span<const std::byte> record);

}  // namespace smelt::runtime
