#pragma once

#include <cuda_runtime_api.h>

#include <atomic>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <thread>
#include <vector>

namespace smelt::runtime {

class Graph;
struct Node;
struct Work;

/// The streams whose work goes into a graph instead of to the device, and CUDA's rules for what may
/// happen meanwhile. Breaking one spoils the capture: it takes no more work, and yields no graph.
class Captures {
 public:
  using Dependencies = std::span<const cudaGraphNode_t>;

  struct Info {
    cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
    unsigned long long id = 0;
    cudaGraph_t graph = nullptr;
    Dependencies dependencies;  ///< Valid until the stream is next used.
  };

  /// Which unsafe calls the calling thread is refused.
  static cudaStreamCaptureMode& threadMode();

  /// A stream is blocking if the legacy stream waits for it.
  void begin(cudaStream_t stream, bool isBlocking, cudaStreamCaptureMode mode,
             std::shared_ptr<Graph> graph, Dependencies after);
  std::shared_ptr<Graph> end(cudaStream_t stream);
  bool includes(cudaStream_t stream) const;
  bool isBuilding(const Graph& graph) const;
  Info info(cudaStream_t stream) const;

  // These are for a stream that is included.
  void add(cudaStream_t stream, Work work);
  void addNode(cudaStream_t stream, const std::function<Node&(Graph&, Dependencies)>& make);
  void updateDependencies(cudaStream_t stream, Dependencies nodes, bool replaces);
  void spoil(cudaStream_t stream);
  void record(cudaEvent_t event, cudaStream_t stream);

  /// Forks or joins, if the event was recorded in a capture. False if it was not.
  bool wait(cudaStream_t stream, bool isBlocking, cudaEvent_t event);
  /// For an event that is recorded outside any capture, or destroyed.
  void forget(cudaEvent_t event);
  void forget(cudaStream_t stream);

  // These throw, and spoil the captures concerned, if a call may not be made now.
  /// The call would run work in the stream, or wait for it.
  void checkDirectUse(cudaStream_t stream);
  /// The call would wait for the event, or read its time.
  void checkDirectUse(cudaEvent_t event);
  /// The call has an effect that a graph would not repeat, as cudaMalloc does.
  void checkUnsafeCall();
  void checkDeviceWait();

 private:
  /// Each thread has a cudaStreamPerThread of its own.
  using Key = std::pair<cudaStream_t, std::thread::id>;

  struct Capture {
    std::shared_ptr<Graph> graph;  ///< Null once the capture has ended.
    Key origin;
    cudaStreamCaptureMode mode;
    unsigned long long id;
    std::thread::id thread = std::this_thread::get_id();
    bool isSpoiled = false;
  };

  /// Where a stream or an event stands in a capture.
  struct Position {
    std::shared_ptr<Capture> capture;
    std::vector<cudaGraphNode_t> dependencies;
    bool isBlocking = false;
  };

  static Key keyOf(cudaStream_t stream);
  Position& healthy(cudaStream_t stream);
  bool isJoined(const Position& origin) const;
  std::shared_ptr<Graph> close(Capture& capture);
  void refuseIf(cudaError_t code, const char* cause,
                const std::function<bool(const Key&, const Position&)>& conflicts);

  mutable std::mutex mutex_;
  std::atomic<bool> isActive_ = false;  ///< Spares ordinary calls the lock.
  std::map<Key, Position> streams_;
  std::map<cudaEvent_t, Position> events_;
};

}  // namespace smelt::runtime
