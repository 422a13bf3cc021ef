// One file from which a run can go on. Only the leader touches it, so ranks need no shared disk.
//
// It holds a Header, the history's Rows, the particles' Records, and a checksum of all those.
#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <cstdint>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "../options.h"
#include "simulation.cuh"

/// A line of history.csv.
struct Row {
  double time;
  Measurement measurement;
};

struct Checkpoint {
  State state;
  std::vector<Row> history;  ///< Up to the checkpoint's own time.
};

namespace checkpoint {

namespace fs = std::filesystem;

struct Header {
  char magic[8] = {'d', 'a', 'm', 'b', 'r', 'e', 'a', 'k'};
  uint32_t version = 1;
  Geometry geometry = Geometry::Tank;
  float spacing = 0;
  Clock clock = {};
  uint64_t steps = 0;
  uint64_t rows = 0;
  uint64_t particles = 0;
};
static_assert(sizeof(Header) == 56 && sizeof(Row) == 48 && sizeof(Record) == 48,
              "a new layout needs a new version");

/// FNV-1a.
struct Checksum {
  uint64_t value = 0xcbf29ce484222325;

  void add(const char* bytes, size_t size) {
    for (size_t i = 0; i < size; ++i)
      value = (value ^ static_cast<uint8_t>(bytes[i])) * 0x100000001b3;
  }
};

/// Writes under another name, and renames the file once it is safely on the disk. Whenever the job
/// dies, the path holds a whole checkpoint: this one, or the one before.
class Writer {
 public:
  explicit Writer(const fs::path& path)
      : path_(path), draft_(path.string() + ".partial"), file_(draft_, std::ios::binary) {}

  template <typename T>
  void add(const std::vector<T>& values) {
    const char* bytes = reinterpret_cast<const char*>(values.data());
    checksum_.add(bytes, values.size() * sizeof(T));
    file_.write(bytes, values.size() * sizeof(T));
  }

  void commit() {
    add(std::vector{checksum_.value});
    file_.close();
    if (!file_ || !sync(draft_)) throw std::runtime_error("cannot write " + draft_.string());
    fs::rename(draft_, path_);
    sync(path_.parent_path());
  }

 private:
  static bool sync(const fs::path& path) {
    const int descriptor = open(path.c_str(), O_RDONLY);
    if (descriptor < 0) return false;
    const bool isSynced = fsync(descriptor) == 0;
    return close(descriptor) == 0 && isSynced;
  }

  fs::path path_;
  fs::path draft_;
  std::ofstream file_;
  Checksum checksum_;
};

class Reader {
 public:
  explicit Reader(const fs::path& path) : path_(path), file_(path, std::ios::binary) {
    if (!file_ || !fs::is_regular_file(path)) refuse("cannot be read");
  }

  Header readHeader(Geometry geometry, float spacing) {
    const Header header = read<Header>(1).front();
    if (std::memcmp(header.magic, Header().magic, sizeof header.magic) != 0) {
      refuse("is some other kind of file");
    }
    if (header.version != Header().version) {
      refuse("has version " + std::to_string(header.version) + ", and this program reads version " +
             std::to_string(Header().version));
    }
    if (header.geometry != geometry || header.spacing != spacing) {
      refuse(std::string("was made with --geometry ") +
             (header.geometry == Geometry::Tank ? "tank" : "column") + " --spacing " +
             std::to_string(header.spacing));
    }
    return header;
  }

  template <typename T>
  std::vector<T> read(uint64_t count) {
    if (count > (fs::file_size(path_) - file_.tellg()) / sizeof(T)) refuse("is truncated");
    std::vector<T> values(count);
    char* bytes = reinterpret_cast<char*>(values.data());
    if (!file_.read(bytes, count * sizeof(T))) refuse("cannot be read");
    checksum_.add(bytes, count * sizeof(T));
    return values;
  }

  void verify() {
    const uint64_t expected = checksum_.value;
    if (read<uint64_t>(1).front() != expected) refuse("is damaged: its checksum is wrong");
  }

 private:
  [[noreturn]] void refuse(const std::string& why) const {
    throw std::runtime_error("the checkpoint " + path_.string() + " " + why);
  }

  fs::path path_;
  std::ifstream file_;
  Checksum checksum_;
};

inline void save(const World& world, const fs::path& path, const Options& options,
                 const Checkpoint& checkpoint) {
  const State& state = checkpoint.state;
  Header header;
  header.geometry = options.geometry;
  header.spacing = options.spacing;
  header.clock = state.clock;
  header.steps = state.steps;
  header.rows = checkpoint.history.size();
  header.particles = world.sum(state.particles.size());

  std::optional<Writer> file;
  if (world.isLeader()) {
    file.emplace(path);
    file->add(std::vector{header});
    file->add(checkpoint.history);
  }
  world.collect(state.particles, [&](const std::vector<Record>& part) { file->add(part); });
  if (file) file->commit();
}

inline Checkpoint load(const World& world, const Options& options) {
  std::optional<Reader> file;
  Header header;
  std::vector<Row> history;
  if (world.isLeader()) {
    header = file.emplace(options.restart).readHeader(options.geometry, options.spacing);
    history = file->read<Row>(header.rows);
  }
  std::vector<Record> particles = world.deal<Record>(
      [&](int rank) { return file->read<Record>((header.particles + rank) / world.size()); });
  if (file) file->verify();

  // Only now may the others go on.
  world.broadcast(&header);
  history.resize(header.rows);
  world.broadcast(history.data(), static_cast<int>(history.size()));
  return {{std::move(particles), header.clock, header.steps}, history};
}

}  // namespace checkpoint
