#pragma once

#include <array>
#include <chrono>
#include <cstdint>

namespace smelt::runtime {

/// What the program is likely to do right after a command.
enum class Outlook : uint8_t {
  Unknown,
  GoesOn,  ///< It issues more, or waits, so that starting the command at once would gain nothing.
  Pauses,  ///< It computes for a while, which the device could use.
};

/// Learns where a program pauses. A program's loops repeat the same commands between two waits, so
/// a command is known by how many came before it since the last wait.
class Cadence {
 public:
  using Time = std::chrono::steady_clock::time_point;

  Cadence();

  Outlook addCommand(Time now);
  /// The program waits for all that it has issued.
  void addWait(Time now);

 private:
  void learn(Time now);

  /// For each place, a bit for each of the latest rounds: whether a pause followed it.
  std::array<uint16_t, 32> pauses_{};
  size_t commands_ = 0;
  Time last_;
};

}  // namespace smelt::runtime
