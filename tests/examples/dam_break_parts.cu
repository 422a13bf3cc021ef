// Checks the dam break's scan, sort and neighbour search against plain loops on the host.
#include <algorithm>
#include <cstdio>
#include <numeric>
#include <random>

#include "block.cuh"
#include "neighbour_list.cuh"

namespace {

template <typename T>
void upload(T* device, const std::vector<T>& values) {
  check(cudaMemcpy(device, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice));
}

template <typename T>
std::vector<T> download(const T* device, size_t size) {
  std::vector<T> values(size);
  check(cudaMemcpy(values.data(), device, size * sizeof(T), cudaMemcpyDeviceToHost));
  return values;
}

bool scans(unsigned size) {
  std::mt19937 random(size);
  std::vector<unsigned> values(size);
  for (unsigned& value : values) value = random() % 100;
  Counts counts(size);
  upload(counts.data(), values);
  counts.exclusiveScan();
  std::vector<unsigned> sums(size);
  std::exclusive_scan(values.begin(), values.end(), sums.begin(), 0U);
  return download(counts.data(), size) == sums;
}

bool sorts(unsigned size, unsigned largestKey) {
  std::mt19937 random(size);
  std::uniform_int_distribution<unsigned> key(0, largestKey);
  std::vector<SortItem> items(size);
  for (unsigned i = 0; i < size; ++i) items[i] = {key(random), i};
  RadixSort sort(size);
  upload(sort.items(), items);
  sort.sort(largestKey);
  std::stable_sort(items.begin(), items.end(), [](auto a, auto b) { return a.key < b.key; });
  return std::equal(items.begin(), items.end(), download(sort.items(), size).begin(),
                    [](auto a, auto b) { return a.key == b.key && a.value == b.value; });
}

__global__ void markNeighbours(NeighbourView list, unsigned count, unsigned char* marks) {
  const unsigned i = threadIndex();
  if (i < count) list.forEach(i, [&](unsigned j) { ++marks[i * count + j]; });
}

/// Coordinates are multiples of 1/64, so that every distance is exact on host and device.
Particles scatteredParticles(unsigned count) {
  std::mt19937 random(count);
  const auto coordinate = [&] { return static_cast<float>(random() % 64) / 64; };
  Particles particles;
  for (unsigned i = 0; i < count; ++i) {
    particles.places.push_back({{coordinate(), coordinate(), coordinate()}, Kind(i % 3)});
    particles.motions.push_back({});
  }
  return particles;
}

bool areNeighbours(Place a, Place b, float radius) {
  if (a.kind == Kind::Removed || b.kind == Kind::Removed) return false;
  if (a.kind == Kind::Wall && b.kind == Kind::Wall) return false;
  const Vec3 offset = a.position - b.position;
  return dot(offset, offset) > 0 && dot(offset, offset) < radius * radius;
}

bool findsNeighbours(unsigned count) {
  constexpr float cellSize = 0.125F;
  const DeviceParticles particles(scatteredParticles(count));
  const DeviceParticles sorted(scatteredParticles(count));
  CellList cells(Grid({{0, 0, 0}, {1, 1, 1}}, cellSize), count);
  cells.build(particles.view(), sorted.view());
  NeighbourList list(count);
  list.build(sorted.view(), cells);
  list.checkRoom();
  const DeviceArray<unsigned char> marks(size_t{count} * count);
  markNeighbours<<<blocksFor(count), threadsPerBlock>>>(list.view(), count, marks.data());

  const std::vector<Place> places = sorted.download().places;
  std::vector<unsigned char> pairs;
  for (const Place& a : places) {
    for (const Place& b : places) {
      pairs.push_back(areNeighbours(a, b, NeighbourList::reach * cellSize));
    }
  }
  return marks.download() == pairs;
}

void report(const char* part, bool right) { std::printf("%s %s\n", part, right ? "ok" : "WRONG"); }

}  // namespace

int main() {
  // The largest scan has more tiles than a block has threads.
  report("scan", scans(1) && scans(1024) && scans(1025) && scans(270'000));
  report("sort", sorts(1, 9) && sorts(1024, 255) && sorts(1500, 256) && sorts(5000, ~0U));
  report("neighbours", findsNeighbours(4000));
}
