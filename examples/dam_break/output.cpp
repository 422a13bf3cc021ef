#include "output.h"

#include <cstring>
#include <iomanip>
#include <sstream>
#include <stdexcept>
#include <utility>

namespace {

void flush(std::ofstream& file, const std::filesystem::path& path) {
  if (!file.flush()) throw std::runtime_error("cannot write " + path.string());
}

void appendFloat(std::string& bytes, float value) {
  unsigned bits = 0;
  std::memcpy(&bits, &value, sizeof bits);
  appendBigEndian(bytes, bits);
}

void appendVector(std::string& bytes, Vec3 v) {
  for (const float component : {v.x, v.y, v.z}) appendFloat(bytes, component);
}

/// The particles of one kind, in VTK's legacy binary format.
std::string encodeVtk(const Particles& particles, Kind kind, const Physics& physics) {
  std::string points, vertices, velocities, pressures;
  unsigned count = 0;
  for (size_t i = 0; i < particles.places.size(); ++i) {
    if (particles.places[i].kind != kind) continue;
    appendVector(points, particles.places[i].position);
    appendBigEndian(vertices, 1);
    appendBigEndian(vertices, count++);
    appendVector(velocities, particles.motions[i].velocity);
    appendFloat(pressures, physics.pressure(particles.motions[i].density));
  }
  std::ostringstream file;
  file << "# vtk DataFile Version 3.0\nDam break\nBINARY\nDATASET POLYDATA\n";
  file << "POINTS " << count << " float\n" << points << '\n';
  file << "VERTICES " << count << ' ' << 2 * count << '\n' << vertices << '\n';
  file << "POINT_DATA " << count << '\n';
  file << "VECTORS velocity float\n" << velocities << '\n';
  file << "SCALARS pressure float 1\nLOOKUP_TABLE default\n" << pressures << '\n';
  return file.str();
}

}  // namespace

void writeFile(const std::filesystem::path& path, const std::string& bytes) {
  std::ofstream file(path, std::ios::binary);
  file << bytes;
  flush(file, path);
}

void appendBigEndian(std::string& bytes, unsigned value) {
  for (int shift = 24; shift >= 0; shift -= 8) bytes += static_cast<char>(value >> shift);
}

History::History(const std::filesystem::path& path) : path_(path), file_(path) {
  file_ << "time,fluid_particles,kinetic_energy,potential_energy,elastic_energy,energy,front\n"
        << std::setprecision(8);
}

void History::add(double time, const Measurement& measurement) {
  file_ << time << ',' << measurement.fluidParticles << ',' << measurement.kineticEnergy << ','
        << measurement.potentialEnergy << ',' << measurement.elasticEnergy << ','
        << measurement.energy() << ',' << measurement.front << '\n';
  flush(file_, path_);
}

FrameWriter::FrameWriter(std::filesystem::path folder, const Physics& physics)
    : folder_(std::move(folder)), physics_(physics) {}

void FrameWriter::add(double time, const Particles& particles) {
  if (frames_ == 0) writeFile(folder_ / "walls.vtk", encodeVtk(particles, Kind::Wall, physics_));

  std::ostringstream name;
  name << "fluid_" << std::setfill('0') << std::setw(4) << frames_ << ".vtk";
  writeFile(folder_ / name.str(), encodeVtk(particles, Kind::Fluid, physics_));

  if (frames_++ > 0) seriesEntries_ += ",\n";
  seriesEntries_ += R"(  {"name": ")" + name.str() + R"(", "time": )" + std::to_string(time) + "}";
  writeFile(folder_ / "fluid.vtk.series",
            "{\"file-series-version\": \"1.0\", \"files\": [\n" + seriesEntries_ + "\n]}\n");
}
