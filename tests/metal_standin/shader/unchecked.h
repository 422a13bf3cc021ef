// The mode in which the stand-in times kernels and checks nothing. README.md describes it.
#pragma once

#include <cstdlib>

namespace standin::shader {

inline bool isUnchecked() {
  static const bool isSet = std::getenv("SMELT_STANDIN_UNCHECKED") != nullptr;
  return isSet;
}

}  // namespace standin::shader
