// hipcc's command line, which is Clang's.
#pragma once

#include "tools/driver/options.h"

namespace smelt::driver {

/// The same request in nvcc's words.
Words translateHipcc(const Words& arguments);

}  // namespace smelt::driver
