// How the tools fail.
#pragma once

#include <functional>
#include <stdexcept>
#include <string_view>

namespace smelt::driver {

inline constexpr int errorStatus = 1;
inline constexpr int internalErrorStatus = 70;

/// Ends the tool with a message. An empty one means that a child process has said it all.
class Failure : public std::runtime_error {
 public:
  explicit Failure(const std::string& message, int status = errorStatus)
      : std::runtime_error(message), status_(status) {}

  int status() const { return status_; }

 private:
  int status_;
};

/// Returns the exit status of `body`, printing what it throws under the name of `tool`.
int reportingFailures(std::string_view tool, const std::function<int()>& body) noexcept;

}  // namespace smelt::driver
