// The command line.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "scene.h"

struct Options {
  Geometry geometry = Geometry::Tank;
  float spacing = 0.0085F;
  double endTime = 1.5;
  std::filesystem::path output = "dam_break_output";
  bool frames = true;
  bool help = false;

  // Only for the build with MPI.
  bool balance = true;
  double checkpointPeriod = 0;  ///< Zero for none.
  std::filesystem::path restart;
};

extern const char* const usage;

/// Throws std::invalid_argument. Where an option is repeated, the last one counts.
Options parseOptions(const std::vector<std::string>& arguments);
