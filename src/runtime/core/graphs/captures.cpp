#include "runtime/core/graphs/captures.h"

#include <algorithm>

#include "runtime/core/graphs/graph.h"

namespace smelt::runtime {
namespace {

bool isLegacy(cudaStream_t stream) { return !stream || stream == cudaStreamLegacy; }

void merge(std::vector<cudaGraphNode_t>& into, Captures::Dependencies nodes) {
  for (cudaGraphNode_t node : nodes) {
    if (std::ranges::find(into, node) == into.end()) into.push_back(node);
  }
}

/// Unlike most mistakes this one is printed, since it makes later work vanish.
[[noreturn]] void failAsSpoiled(cudaError_t code, const std::string& cause) {
  failLoudly(code, "a stream capture is invalid after " + cause);
}

}  // namespace

cudaStreamCaptureMode& Captures::threadMode() {
  thread_local cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal;
  return mode;
}

void Captures::begin(cudaStream_t stream, bool isBlocking, cudaStreamCaptureMode mode,
                     std::shared_ptr<Graph> graph, Dependencies after) {
  static std::atomic<unsigned long long> lastId = 0;
  require(static_cast<unsigned>(mode) <= cudaStreamCaptureModeRelaxed);
  if (isLegacy(stream)) {
    failLoudly(cudaErrorStreamCaptureUnsupported,
               "the default stream cannot be captured; use another, such as cudaStreamPerThread");
  }
  for (cudaGraphNode_t node : after) graph->node(node);
  const Key key = keyOf(stream);
  const std::scoped_lock lock(mutex_);
  require(!streams_.contains(key), cudaErrorIllegalState);
  streams_[key] = {std::make_shared<Capture>(Capture{std::move(graph), key, mode, ++lastId}),
                   {after.begin(), after.end()},
                   isBlocking};
  isActive_ = true;
}

std::shared_ptr<Graph> Captures::end(cudaStream_t stream) {
  const std::scoped_lock lock(mutex_);
  const auto found = streams_.find(keyOf(stream));
  require(found != streams_.end(), cudaErrorIllegalState);
  const std::shared_ptr<Capture> capture = found->second.capture;
  if (capture->origin != found->first) {
    capture->isSpoiled = true;
    failAsSpoiled(cudaErrorStreamCaptureUnmatched, "being ended in a stream that did not begin it");
  }
  const bool wasJoined = isJoined(found->second);
  std::shared_ptr<Graph> graph = close(*capture);
  require(capture->mode == cudaStreamCaptureModeRelaxed ||
              capture->thread == std::this_thread::get_id(),
          cudaErrorStreamCaptureWrongThread);
  require(!capture->isSpoiled, cudaErrorStreamCaptureInvalidated);
  if (!wasJoined) failAsSpoiled(cudaErrorStreamCaptureUnjoined, "a fork that was not joined");
  return graph;
}

bool Captures::includes(cudaStream_t stream) const {
  if (!isActive_) return false;
  const std::scoped_lock lock(mutex_);
  return streams_.contains(keyOf(stream));
}

bool Captures::isBuilding(const Graph& graph) const {
  const std::scoped_lock lock(mutex_);
  return std::ranges::any_of(
      streams_, [&](const auto& entry) { return entry.second.capture->graph.get() == &graph; });
}

Captures::Info Captures::info(cudaStream_t stream) const {
  const std::scoped_lock lock(mutex_);
  const auto isBlocking = [](const auto& entry) { return entry.second.isBlocking; };
  require(!isLegacy(stream) || std::ranges::none_of(streams_, isBlocking),
          cudaErrorStreamCaptureImplicit);
  const auto found = streams_.find(keyOf(stream));
  if (found == streams_.end()) return {};
  const Capture& capture = *found->second.capture;
  if (capture.isSpoiled) return {.status = cudaStreamCaptureStatusInvalidated, .id = capture.id};
  return {cudaStreamCaptureStatusActive, capture.id, capture.graph->handle(),
          found->second.dependencies};
}

void Captures::add(cudaStream_t stream, Work work) {
  addNode(stream, [&](Graph& graph, Dependencies after) -> Node& {
    return graph.add(std::move(work), after);
  });
}

void Captures::addNode(cudaStream_t stream,
                       const std::function<Node&(Graph&, Dependencies)>& make) {
  const std::scoped_lock lock(mutex_);
  Position& position = healthy(stream);
  position.dependencies = {make(*position.capture->graph, position.dependencies).handle()};
}

void Captures::updateDependencies(cudaStream_t stream, Dependencies nodes, bool replaces) {
  const std::scoped_lock lock(mutex_);
  Position& position = healthy(stream);
  for (cudaGraphNode_t node : nodes) position.capture->graph->node(node);
  // A copy, since `nodes` may be the list that `info` lent.
  auto updated = replaces ? std::vector<cudaGraphNode_t>() : position.dependencies;
  merge(updated, nodes);
  position.dependencies = std::move(updated);
}

void Captures::spoil(cudaStream_t stream) {
  const std::scoped_lock lock(mutex_);
  healthy(stream).capture->isSpoiled = true;
}

void Captures::record(cudaEvent_t event, cudaStream_t stream) {
  const std::scoped_lock lock(mutex_);
  events_[event] = healthy(stream);
}

bool Captures::wait(cudaStream_t stream, bool isBlocking, cudaEvent_t event) {
  const std::scoped_lock lock(mutex_);
  const auto found = events_.find(event);
  if (found == events_.end()) return false;
  const std::shared_ptr<Capture>& capture = found->second.capture;
  require(capture->graph != nullptr);
  require(!capture->isSpoiled, cudaErrorStreamCaptureInvalidated);
  if (isLegacy(stream)) {
    capture->isSpoiled = true;
    failAsSpoiled(cudaErrorStreamCaptureImplicit, "the default stream waited for its event");
  }
  Position& position =
      streams_.try_emplace(keyOf(stream), Position{capture, {}, isBlocking}).first->second;
  if (position.capture != capture) {
    position.capture->isSpoiled = capture->isSpoiled = true;
    failAsSpoiled(cudaErrorStreamCaptureMerge, "a wait for an event of another capture");
  }
  merge(position.dependencies, found->second.dependencies);
  return true;
}

void Captures::forget(cudaEvent_t event) {
  const std::scoped_lock lock(mutex_);
  events_.erase(event);
}

void Captures::forget(cudaStream_t stream) {
  const std::scoped_lock lock(mutex_);
  const auto entry = streams_.extract(keyOf(stream));
  if (entry && entry.mapped().capture->origin == entry.key()) close(*entry.mapped().capture);
}

void Captures::checkDirectUse(cudaStream_t stream) {
  if (!isActive_) return;
  if (isLegacy(stream)) {
    refuseIf(cudaErrorStreamCaptureImplicit, "a use of the default stream, which waits for it",
             [](const Key&, const Position& position) { return position.isBlocking; });
  } else {
    refuseIf(cudaErrorStreamCaptureUnsupported, "a call that cannot be captured",
             [&](const Key& key, const Position&) { return key == keyOf(stream); });
  }
}

void Captures::checkDirectUse(cudaEvent_t event) {
  const std::scoped_lock lock(mutex_);
  const auto found = events_.find(event);
  if (found == events_.end()) return;
  require(found->second.capture->graph != nullptr);
  found->second.capture->isSpoiled = true;
  failAsSpoiled(cudaErrorCapturedEvent, "the host waited for its event");
}

void Captures::checkUnsafeCall() {
  if (!isActive_ || threadMode() == cudaStreamCaptureModeRelaxed) return;
  refuseIf(cudaErrorStreamCaptureUnsupported, "a call that its mode forbids, such as cudaMalloc",
           [](const Key&, const Position& position) {
             const Capture& capture = *position.capture;
             return capture.thread == std::this_thread::get_id()
                        ? capture.mode != cudaStreamCaptureModeRelaxed
                        : capture.mode == cudaStreamCaptureModeGlobal &&
                              threadMode() == cudaStreamCaptureModeGlobal;
           });
}

void Captures::checkDeviceWait() {
  if (!isActive_) return;
  refuseIf(cudaErrorStreamCaptureUnsupported, "cudaDeviceSynchronize",
           [](const Key&, const Position&) { return true; });
}

Captures::Key Captures::keyOf(cudaStream_t stream) {
  return {stream, stream == cudaStreamPerThread ? std::this_thread::get_id() : std::thread::id()};
}

Captures::Position& Captures::healthy(cudaStream_t stream) {
  const auto found = streams_.find(keyOf(stream));
  require(found != streams_.end(), cudaErrorIllegalState);
  require(!found->second.capture->isSpoiled, cudaErrorStreamCaptureInvalidated);
  return found->second;
}

bool Captures::isJoined(const Position& origin) const {
  std::unordered_set<cudaGraphNode_t> reached;
  for (const Node* node : origin.capture->graph->ancestry(origin.dependencies)) {
    reached.insert(node->handle());
  }
  return std::ranges::all_of(streams_, [&](const auto& entry) {
    return entry.second.capture != origin.capture ||
           std::ranges::all_of(entry.second.dependencies,
                               [&](cudaGraphNode_t node) { return reached.contains(node); });
  });
}

std::shared_ptr<Graph> Captures::close(Capture& capture) {
  std::erase_if(streams_,
                [&](const auto& entry) { return entry.second.capture.get() == &capture; });
  isActive_ = !streams_.empty();
  return std::move(capture.graph);
}

void Captures::refuseIf(cudaError_t code, const char* cause,
                        const std::function<bool(const Key&, const Position&)>& conflicts) {
  const std::scoped_lock lock(mutex_);
  bool isRefused = false;
  for (const auto& [key, position] : streams_) {
    if (conflicts(key, position)) isRefused = position.capture->isSpoiled = true;
  }
  if (isRefused) failAsSpoiled(code, cause);
}

}  // namespace smelt::runtime
