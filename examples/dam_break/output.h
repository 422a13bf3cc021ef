// The files that record a run.
#pragma once

#include <filesystem>
#include <fstream>
#include <string>

#include "measurement.h"
#include "particles.h"
#include "physics.h"

/// Throws if the file cannot be written.
void writeFile(const std::filesystem::path& path, const std::string& bytes);

/// Appends a 32-bit number with its highest byte first, as VTK and PNG want.
void appendBigEndian(std::string& bytes, unsigned value);

/// A CSV file with a row for each output time.
class History {
 public:
  explicit History(const std::filesystem::path& path);
  void add(double time, const Measurement& measurement);

 private:
  std::filesystem::path path_;
  std::ofstream file_;
};

/// VTK files for ParaView: walls.vtk, one file of fluid for each frame, and fluid.vtk.series, which
/// gives the frames' times.
class FrameWriter {
 public:
  FrameWriter(std::filesystem::path folder, const Physics& physics);
  void add(double time, const Particles& particles);

 private:
  std::filesystem::path folder_;
  Physics physics_;
  int frames_ = 0;
  std::string seriesEntries_;
};
