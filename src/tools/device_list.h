// The output of `smelt devices`.
#pragma once

#include <iosfwd>

namespace smelt {

/// One line for each device, the default first. Throws driver::Failure if none is the default.
void listDevices(std::ostream& out);

}  // namespace smelt
