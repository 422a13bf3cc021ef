// A particle's whole state in one record, as it travels between ranks and lies in a checkpoint.
#pragma once

#include <algorithm>

#include "../block.cuh"
#include "../device_particles.cuh"

struct Record {
  Place place;
  Motion motion;
  Motion earlierMotion;
};

__device__ inline Record recordOf(ParticleView particles, unsigned i) {
  return {particles.places[i], particles.motions[i], particles.earlierMotions[i]};
}

__device__ inline void setParticle(ParticleView particles, unsigned i, Record record) {
  particles.places[i] = record.place;
  particles.motions[i] = record.motion;
  particles.earlierMotions[i] = record.earlierMotion;
}

static __global__ void toRecords(ParticleView particles, Record* __restrict__ records) {
  const unsigned i = threadIndex();
  if (i < particles.count) records[i] = recordOf(particles, i);
}

static __global__ void fromRecords(const Record* __restrict__ records, ParticleView particles) {
  const unsigned i = threadIndex();
  if (i < particles.count) setParticle(particles, i, records[i]);
}

/// Leaves out ghosts and removed particles.
inline std::vector<Record> downloadOwned(ParticleView particles) {
  const DeviceArray<Record> onDevice(particles.count);
  toRecords<<<blocksFor(particles.count), threadsPerBlock>>>(particles, onDevice.data());
  std::vector<Record> records = onDevice.download();
  const auto isForeign = [](const Record& record) { return !isOwned(record.place.kind); };
  records.erase(std::remove_if(records.begin(), records.end(), isForeign), records.end());
  return records;
}

inline DeviceParticles upload(std::vector<Record> records) {
  if (records.empty()) records.push_back({{{}, Kind::Removed}, {}, {}});  // A launch needs one.
  DeviceParticles particles(static_cast<unsigned>(records.size()));
  const DeviceArray<Record> onDevice(records);
  fromRecords<<<blocksFor(records.size()), threadsPerBlock>>>(onDevice.data(), particles.view());
  return particles;
}
