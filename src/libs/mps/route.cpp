// Takes an operation for MPS: plans it, finds or builds its graph, and queues it in the stream.
#include <smelt/metal.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <unordered_map>

#include "libs/mps/mapping.h"
#include "libs/mps/planners.h"

namespace smelt::mps {
namespace {

using Graph = std::shared_ptr<void>;

/// MPSGraph keeps what it compiles with the graph, so reusing one spares a compilation.
class GraphCache {
 public:
  Graph graphOf(const std::vector<SmeltMpsNode>& nodes) {
    // Every field of a node has four bytes, so there is no padding to differ.
    std::string key(reinterpret_cast<const char*>(nodes.data()), nodes.size() * sizeof nodes[0]);
    const std::scoped_lock lock(mutex_);
    if (entries_.size() == maxGraphs && !entries_.contains(key)) {
      entries_.erase(
          std::ranges::min_element(entries_, {}, [](auto& each) { return each.second.lastUse; }));
    }
    Entry& entry = entries_[std::move(key)];
    entry.lastUse = ++uses_;
    if (!entry.graph)
      entry.graph = {smeltMpsNewGraph(nodes.data(), nodes.size()), smeltMpsDeleteGraph};
    return entry.graph;
  }

 private:
  static constexpr size_t maxGraphs = 512;

  struct Entry {
    Graph graph;
    uint64_t lastUse = 0;
  };

  std::mutex mutex_;
  std::unordered_map<std::string, Entry> entries_;
  uint64_t uses_ = 0;
};

struct Job {
  Graph graph;
  std::vector<SmeltMpsArray> arrays;

  static void* encode(void* commands, void* state) {
    const Job& job = *static_cast<Job*>(state);
    return smeltMpsEncodeGraph(job.graph.get(), commands, job.arrays.data(), job.arrays.size());
  }

  static void release(void* state) { delete static_cast<Job*>(state); }
};

template <class Description, class... Others>
const char* addOneOf(Plan& plan, Operation operation, const void* description) {
  if (operation == Description::operation)
    return add(plan, *static_cast<const Description*>(description));
  if constexpr (sizeof...(Others) > 0) return addOneOf<Others...>(plan, operation, description);
  throw Declined();
}

bool isOpen() {
  const char* setting = std::getenv("SMELT_MPS");
  if (setting && std::string_view(setting) == "0") return false;
  void* device = smeltMetalDevice();
  return device && smeltMpsSupports(device);
}

}  // namespace

bool smeltMpsTake(int32_t version, Operation operation, const void* description,
                  cudaStream_t stream) {
  static const bool isRouteOpen = isOpen();
  if (!isRouteOpen || version != formatVersion || !routeOf(operation)) return false;
  static auto* const cache = new GraphCache;  // Never destroyed: static destructors may compute.
  try {
    Plan plan;
    const char* name =
        addOneOf<Gemm, Convolution, Add, Sum, Pooling, Activation, Softmax, BatchNorm,
                 BatchNormGradient, Fft, Recurrent>(plan, operation, description);
    plan.checkOverlaps();
    const SmeltMetalWork work{name, Job::encode, Job::release,
                              new Job{cache->graphOf(plan.nodes()), plan.arrays()}};
    // If the stream or the device is at fault, the caller's own launch finds that too.
    return smeltMetalEncode(plan.cost(), &work, stream) == cudaSuccess;
  } catch (const Declined&) {
    return false;
  }
}

}  // namespace smelt::mps
