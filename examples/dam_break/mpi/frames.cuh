// Parallel VTK. Each rank writes its piece of a frame, and the leader the files that list them.
#pragma once

#include <iomanip>
#include <sstream>
#include <utility>

#include "../output.h"
#include "records.cuh"
#include "world.h"

class ParallelFrames {
 public:
  ParallelFrames(const World& world, std::filesystem::path folder, const Physics& physics)
      : world_(world), folder_(std::move(folder)), physics_(physics) {}

  std::filesystem::path list() const { return folder_ / "fluid.pvd"; }

  /// Counts a frame from before a restart, and lists it if it is in the folder.
  void skip(double time) {
    const std::string index = nextName() + ".pvtp";
    if (std::filesystem::exists(folder_ / index)) addToList(time, index);
  }

  void add(double time, const std::vector<Record>& particles) {
    if (!std::exchange(hasWalls_, true)) write("walls", particles, Kind::Wall);
    const std::string name = nextName();
    write(name, particles, Kind::Fluid);
    addToList(time, name + ".pvtp");
    if (world_.isLeader()) writeFile(list(), document("Collection", entries_));
  }

 private:
  std::string nextName() {
    std::ostringstream name;
    name << "fluid_" << std::setfill('0') << std::setw(4) << frames_++;
    return name.str();
  }

  void addToList(double time, const std::string& index) {
    entries_ += "<DataSet timestep='" + std::to_string(time) + "' file='" + index + "'/>\n";
  }

  void write(const std::string& name, const std::vector<Record>& particles, Kind kind) const {
    const auto piece = [&](int rank) { return name + "_" + std::to_string(rank) + ".vtp"; };
    writeFile(folder_ / piece(world_.rank()), encodePiece(particles, kind));
    MPI_Barrier(MPI_COMM_WORLD);  // An index must not name a piece that is not there yet.
    if (!world_.isLeader()) return;
    std::string index = R"(<PPoints><PDataArray type='Float32' NumberOfComponents='3'/></PPoints>
<PPointData>
<PDataArray Name='velocity' type='Float32' NumberOfComponents='3'/>
<PDataArray Name='pressure' type='Float32'/>
</PPointData>
)";
    for (int rank = 0; rank < world_.size(); ++rank)
      index += "<Piece Source='" + piece(rank) + "'/>\n";
    writeFile(folder_ / (name + ".pvtp"), document("PPolyData", index));
  }

  std::string encodePiece(const std::vector<Record>& particles, Kind kind) const {
    std::vector<Vec3> positions, velocities;
    std::vector<float> pressures;
    std::vector<int> vertices, vertexEnds;
    for (const Record& particle : particles) {
      if (particle.place.kind != kind) continue;
      vertices.push_back(static_cast<int>(positions.size()));
      vertexEnds.push_back(vertices.back() + 1);
      positions.push_back(particle.place.position);
      velocities.push_back(particle.motion.velocity);
      pressures.push_back(physics_.pressure(particle.motion.density));
    }

    std::string data;
    const auto array = [&](const char* attributes, const auto& values) {
      const std::string offset = std::to_string(data.size());
      const uint64_t bytes = values.size() * sizeof values[0];
      data.append(reinterpret_cast<const char*>(&bytes), sizeof bytes);
      data.append(reinterpret_cast<const char*>(values.data()), bytes);
      return "<DataArray format='appended' offset='" + offset + "' " + attributes + "/>\n";
    };
    std::ostringstream piece;
    piece << "<Piece NumberOfPoints='" << positions.size() << "' NumberOfVerts='"
          << positions.size() << "'>\n<Points>\n"
          << array("type='Float32' NumberOfComponents='3'", positions) << "</Points>\n<Verts>\n"
          << array("Name='connectivity' type='Int32'", vertices)
          << array("Name='offsets' type='Int32'", vertexEnds) << "</Verts>\n<PointData>\n"
          << array("Name='velocity' type='Float32' NumberOfComponents='3'", velocities)
          << array("Name='pressure' type='Float32'", pressures) << "</PointData>\n</Piece>\n";
    return document("PolyData", piece.str(),
                    "<AppendedData encoding='raw'>\n_" + data + "\n</AppendedData>\n");
  }

  static std::string document(const std::string& type, const std::string& body,
                              const std::string& appendix = "") {
    return "<VTKFile type='" + type +
           "' version='1.0' byte_order='LittleEndian' header_type='UInt64'>\n<" + type + ">\n" +
           body + "</" + type + ">\n" + appendix + "</VTKFile>\n";
  }

  const World& world_;
  std::filesystem::path folder_;
  Physics physics_;
  int frames_ = 0;
  bool hasWalls_ = false;
  std::string entries_;
};
