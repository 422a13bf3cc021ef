#include "tools/driver/failure.h"

#include <iostream>

namespace smelt::driver {

int reportingFailures(std::string_view tool, const std::function<int()>& body) noexcept {
  try {
    return body();
  } catch (const Failure& failure) {
    const char* kind = failure.status() == internalErrorStatus ? ": internal error: " : ": error: ";
    if (*failure.what() != '\0') std::cerr << tool << kind << failure.what() << '\n';
    return failure.status();
  } catch (const std::exception& error) {
    std::cerr << tool << ": error: " << error.what() << '\n';
    return errorStatus;
  }
}

}  // namespace smelt::driver
