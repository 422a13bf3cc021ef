// Migration and ghosts, in one round of messages. Each particle goes to every rank whose halo it is
// in: to the one whose region holds it as that rank's own, and to the others as a ghost. Packing
// and unpacking run on the device, and MPI is given device pointers.
#pragma once

#include <numeric>
#include <utility>

#include "../physics.h"
#include "../scan.cuh"
#include "records.cuh"
#include "world.h"

/// The box with its four sides moved outwards.
inline Box withMargin(Box box, float margin) {
  return {box.low - Vec3{margin, margin, 0}, box.high + Vec3{margin, margin, 0}};
}

inline bool overlap(Box a, Box b) {
  return a.low.x <= b.high.x && b.low.x <= a.high.x && a.low.y <= b.high.y && b.low.y <= a.high.y;
}

struct Destination {
  Box region;
  Box halo;  ///< The region, and all that can act on a particle in it.

  __device__ bool wants(Place place) const {
    return isOwned(place.kind) && halo.contains(place.position);
  }
};

// There is a slot for each destination and particle. A scan of the slots' marks gives each record
// its place in the outbox: grouped by destination, and in the same order in every run.
static __global__ void markSlots(ParticleView particles,
                                 const Destination* __restrict__ destinations,
                                 unsigned* __restrict__ slots) {
  const unsigned i = threadIndex();
  if (i >= particles.count) return;
  slots[blockIdx.y * particles.count + i] = destinations[blockIdx.y].wants(particles.places[i]);
}

static __global__ void findGroups(const unsigned* __restrict__ slots, unsigned particleCount,
                                  int* __restrict__ starts) {
  starts[blockIdx.x] = static_cast<int>(slots[blockIdx.x * particleCount]);
}

static __global__ void packRecords(ParticleView particles,
                                   const Destination* __restrict__ destinations,
                                   const unsigned* __restrict__ slots,
                                   Record* __restrict__ outbox) {
  const unsigned i = threadIndex();
  const Destination destination = destinations[blockIdx.y];
  if (i >= particles.count || !destination.wants(particles.places[i])) return;
  Record record = recordOf(particles, i);
  if (!destination.region.contains(record.place.position)) record.place.kind = Kind::Ghost;
  outbox[slots[blockIdx.y * particles.count + i]] = record;
}

static __global__ void unpackRecords(const Record* __restrict__ kept, unsigned keptCount,
                                     const Record* __restrict__ inbox, unsigned count,
                                     ParticleView particles) {
  const unsigned i = threadIndex();
  if (i < count) {
    setParticle(particles, i, i < keptCount ? kept[i] : inbox[i - keptCount]);
  } else if (i < particles.count) {
    setParticle(particles, i, {{{}, Kind::Removed}, {{}, restDensity}, {}});
  }
}

/// Room for `count` particles, and for those that the next steps may bring.
inline unsigned roomFor(unsigned count) { return count + count / 16 + threadsPerBlock; }

class Exchange {
 public:
  explicit Exchange(const World& world) : world_(world) {}

  /// Prepares to send `count` particles, which lie within `reach`, to the ranks of `regions`.
  void route(unsigned count, Box reach, const std::vector<Box>& regions, float haloWidth) {
    std::vector<Destination> destinations;
    ranks_.clear();
    for (int rank = 0; rank < world_.size(); ++rank) {
      const Box halo = withMargin(regions[rank], haloWidth);
      if (rank != world_.rank() && !overlap(halo, reach)) continue;
      destinations.push_back({regions[rank], halo});
      ranks_.push_back(rank);
    }
    destinations_ = DeviceArray<Destination>(destinations);
    slots_ = Counts(ranks_.size() * count + 1);
    groupStarts_ = DeviceArray<int>(ranks_.size() + 1);
  }

  /// Waits for the device.
  void pack(ParticleView particles) {
    const dim3 blocks(blocksFor(particles.count), static_cast<unsigned>(ranks_.size()));
    markSlots<<<blocks, threadsPerBlock>>>(particles, destinations_.data(), slots_.data());
    slots_.exclusiveScan();
    findGroups<<<blocks.y + 1, 1>>>(slots_.data(), particles.count, groupStarts_.data());
    const std::vector<int> starts = groupStarts_.download();
    reserve(outbox_, starts.back());
    packRecords<<<blocks, threadsPerBlock>>>(particles, destinations_.data(), slots_.data(),
                                             outbox_.data());
    check(cudaDeviceSynchronize());

    outgoing_ = Groups(world_.size());
    for (size_t i = 0; i < ranks_.size(); ++i) {
      outgoing_.starts[ranks_[i]] = starts[i];
      outgoing_.counts[ranks_[i]] = starts[i + 1] - starts[i];
    }
    // What stays on this rank is unpacked straight from the outbox.
    keptCount_ = std::exchange(outgoing_.counts[world_.rank()], 0);
  }

  /// Returns how many particles there are to unpack, ghosts included.
  unsigned deliver() {
    Groups incoming(world_.size());
    MPI_Alltoall(outgoing_.counts.data(), 1, MPI_INT, incoming.counts.data(), 1, MPI_INT,
                 MPI_COMM_WORLD);
    std::exclusive_scan(incoming.counts.begin(), incoming.counts.end(), incoming.starts.begin(), 0);
    receivedCount_ = incoming.starts.back() + incoming.counts.back();
    reserve(inbox_, receivedCount_);
    MPI_Alltoallv(outbox_.data(), outgoing_.counts.data(), outgoing_.starts.data(),
                  typeOf<Record>(), inbox_.data(), incoming.counts.data(), incoming.starts.data(),
                  typeOf<Record>(), MPI_COMM_WORLD);
    return keptCount_ + receivedCount_;
  }

  /// Fills what is left of `particles` with removed ones.
  void unpack(ParticleView particles) const {
    unpackRecords<<<blocksFor(particles.count), threadsPerBlock>>>(
        outbox_.data() + outgoing_.starts[world_.rank()], keptCount_, inbox_.data(),
        keptCount_ + receivedCount_, particles);
  }

 private:
  /// Where each rank's records lie in a box.
  struct Groups {
    std::vector<int> starts;
    std::vector<int> counts;

    explicit Groups(int ranks) : starts(ranks), counts(ranks) {}
  };

  static void reserve(DeviceArray<Record>& box, unsigned count) {
    if (box.size() >= count) return;
    box = DeviceArray<Record>(roomFor(count));
    check(cudaDeviceSynchronize());  // MPI does not wait for it to be cleared.
  }

  const World& world_;
  std::vector<int> ranks_;  ///< Of the destinations, among which is this rank.
  DeviceArray<Destination> destinations_{1};
  Counts slots_{1};
  DeviceArray<int> groupStarts_{1};
  DeviceArray<Record> outbox_{1};
  DeviceArray<Record> inbox_{1};
  Groups outgoing_{0};
  unsigned keptCount_ = 0;
  unsigned receivedCount_ = 0;
};
