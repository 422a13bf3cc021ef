// A run on any number of MPI ranks, with the interface of ../job.cuh. Every rank makes every call.
// simulation.cuh, in this folder, is the place to start reading.
#pragma once

#include <array>
#include <map>

#include "checkpoint.cuh"
#include "frames.cuh"

class Job {
 public:
  Job(const Scene& scene, const Physics& physics, const Options& options)
      : options_(options), frames_(world_, options.output, physics) {
    Checkpoint start =
        options.restart.empty() ? atRest(scene, physics) : checkpoint::load(world_, options);
    startTime_ = checkpointTime_ = start.history.back().time;
    if (!options.restart.empty() && startTime_ > options.endTime - timeTolerance) {
      throw std::invalid_argument("the checkpoint " + options.restart.string() +
                                  " has already reached --end-time");
    }
    startSteps_ = start.state.steps;
    particleCount_ = world_.sum(start.state.particles.size());
    devices_ = listDevices();
    simulation_.emplace(world_, scene, physics, std::move(start.state), options.balance);

    if (isLeader()) history_.emplace(options.output / "history.csv");
    start.history.pop_back();  // It is about to be measured again.
    for (const Row& row : start.history) {
      addRow(row);
      frames_.skip(row.time);
    }
  }

  bool isLeader() const { return world_.isLeader(); }
  std::string devices() const { return devices_; }
  double startTime() const { return startTime_; }
  size_t particleCount() const { return particleCount_; }
  size_t stepsTaken() const { return simulation_->stepsTaken() - startSteps_; }
  std::filesystem::path frameList() const { return frames_.list(); }

  void advance(float duration) { simulation_->advance(duration); }

  Measurement measure() const {
    Measurement total;
    for (const Measurement& part : world_.gather(simulation_->measure())) {
      total.fluidParticles += part.fluidParticles;
      total.kineticEnergy += part.kineticEnergy;
      total.potentialEnergy += part.potentialEnergy;
      total.elasticEnergy += part.elasticEnergy;
      total.front = std::max(total.front, part.front);
    }
    return total;
  }

  /// All ranks' particles on the leader, and none on the others.
  Particles download() const {
    Particles all;
    world_.collect(simulation_->state().particles, [&](const std::vector<Record>& part) {
      for (const Record& record : part) {
        all.places.push_back(record.place);
        all.motions.push_back(record.motion);
      }
    });
    return all;
  }

  void record(double time, const Measurement& measurement) {
    State state = simulation_->state();
    addRow({time, measurement});
    recordLoads(time, state.particles.size());
    if (options_.frames) frames_.add(time, state.particles);
    if (isCheckpointDue(time)) {
      checkpoint::save(world_, options_.output / "checkpoint.bin", options_,
                       {std::move(state), rows_});
      checkpointTime_ = time;
    }
  }

 private:
  static constexpr double timeTolerance = 1e-9;

  Checkpoint atRest(const Scene& scene, const Physics& physics) const {
    const Particles part = scene.particles(physics, world_.rank(), world_.size());
    Checkpoint start = {{}, {Row{0, {}}}};
    for (size_t i = 0; i < part.places.size(); ++i) {
      start.state.particles.push_back({part.places[i], part.motions[i], part.motions[i]});
    }
    return start;
  }

  /// Such as "1 x NVIDIA H100, 3 x CPU".
  std::string listDevices() const {
    std::array<char, 256> own = {};
    deviceName().copy(own.data(), own.size() - 1);
    std::map<std::string, int> counts;
    for (const auto& name : world_.gather(own)) ++counts[name.data()];
    std::string list;
    for (const auto& [name, count] : counts) {
      list += (list.empty() ? "" : ", ") + std::to_string(count) + " x " + name;
    }
    return list;
  }

  void addRow(const Row& row) {
    rows_.push_back(row);
    if (history_) history_->add(row.time, row.measurement);
  }

  void recordLoads(double time, size_t particles) {
    const std::vector<size_t> counts = world_.gather(particles);
    const std::vector<double> seconds = world_.gather(simulation_->busySeconds());
    if (!isLeader()) return;
    const std::filesystem::path path = options_.output / "load.csv";
    if (!loads_.is_open()) {
      loads_.open(path);
      loads_ << "time,rank,particles,busy_seconds\n" << std::setprecision(8);
    }
    for (int rank = 0; rank < world_.size(); ++rank) {
      loads_ << time << ',' << rank << ',' << counts[rank] << ',' << seconds[rank] << '\n';
    }
    if (!loads_.flush()) throw std::runtime_error("cannot write " + path.string());
  }

  bool isCheckpointDue(double time) const {
    const double due = std::min(checkpointTime_ + options_.checkpointPeriod, options_.endTime);
    return options_.checkpointPeriod > 0 && time >= due - timeTolerance;
  }

  World world_;
  Options options_;
  ParallelFrames frames_;
  std::optional<DistributedSimulation> simulation_;
  std::optional<History> history_;  ///< Only the leader has one.
  std::ofstream loads_;
  std::vector<Row> rows_;
  std::string devices_;
  size_t particleCount_ = 0;
  size_t startSteps_ = 0;
  double startTime_ = 0;
  double checkpointTime_ = 0;
};
