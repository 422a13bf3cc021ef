// Shows how far a run has come, on standard error.
#pragma once

#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <string>

class Stopwatch {
 public:
  double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// A bar that redraws itself on a terminal, and prints a line for each tenth elsewhere.
class ProgressBar {
 public:
  explicit ProgressBar(double endTime) : endTime_(endTime) {}

  void show(double time) {
    const double done = time / endTime_;
    const int percent = static_cast<int>(100 * done + 1e-6);
    if (!onTerminal_ && percent / 10 == shownPercent_ / 10) return;
    shownPercent_ = percent;

    const std::string bar(percent * width / 100, '#');
    const double secondsLeft = stopwatch_.seconds() * (1 - done) / done;
    std::fprintf(stderr, "[%-*s] %3d%%  t = %.2f s  %4.0f s left%c", width, bar.c_str(), percent,
                 time, secondsLeft, onTerminal_ && percent < 100 ? '\r' : '\n');
  }

 private:
  static constexpr int width = 40;

  double endTime_;
  bool onTerminal_ = isatty(STDERR_FILENO) != 0;
  int shownPercent_ = 0;
  Stopwatch stopwatch_;
};
