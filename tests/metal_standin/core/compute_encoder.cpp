#include "core/compute_encoder.h"

#include <algorithm>

namespace standin {
namespace {

constexpr uint64_t maxInlineBytes = 4096;

std::string spell(const Extent& extent) { return join(extent[0], "x", extent[1], "x", extent[2]); }

/// Saturates.
uint64_t volume(const Extent& extent, uint64_t factor = 1) {
  for (const uint64_t side : extent) {
    if (__builtin_mul_overflow(factor, side, &factor)) return UINT64_MAX;
  }
  return factor;
}

shader::Size narrow(const Extent& extent) {
  require(volume(extent) != 0, "a dispatch has the empty size ", spell(extent));
  require(std::ranges::max(extent) <= UINT32_MAX, "the size ", spell(extent), " is too great");
  return {static_cast<uint32_t>(extent[0]), static_cast<uint32_t>(extent[1]),
          static_cast<uint32_t>(extent[2])};
}

void checkThreadgroup(const Pipeline& pipeline, const Extent& size) {
  // Hardware skips such a dispatch and reports nothing.
  require(volume(size) <= pipeline.maxThreads, "a threadgroup of ", spell(size),
          " exceeds the pipeline's limit of ", pipeline.maxThreads, " threads");
  require(!pipeline.promisesWholeSimdGroups || volume(size) % shader::simdWidth == 0,
          "the pipeline was promised whole SIMD groups, not a threadgroup of ", spell(size));
}

void checkArguments(const shader::Kernel& kernel, const ComputeState& state) {
  for (const shader::BufferArgument& wanted : kernel.buffers) {
    const auto found = state.arguments.find(wanted.index);
    require(found != state.arguments.end(), "nothing is bound to '", wanted.name, "' at index ",
            wanted.index);
    const ComputeState::Argument& given = found->second;
    const uint64_t bytes = given.bytes.empty() ? stillAlive(given.buffer)->length() - given.offset
                                               : given.bytes.size();
    require(bytes >= wanted.bytes, "'", wanted.name, "' needs ", wanted.bytes, " bytes, and ",
            bytes, " are bound");
    require(given.offset % wanted.alignment == 0, "the offset of '", wanted.name,
            "' must be a multiple of ", wanted.alignment);
  }
}

void checkThreadgroupMemory(const shader::Kernel& kernel, const ComputeState& state) {
  uint64_t total = kernel.staticThreadgroupBytes;
  for (const shader::BufferArgument& wanted : kernel.threadgroupBuffers) {
    const auto found = state.threadgroupLengths.find(wanted.index);
    require(found != state.threadgroupLengths.end() && found->second >= wanted.bytes,
            "too little threadgroup memory is set for '", wanted.name, "' at index ", wanted.index);
    total += found->second;
  }
  require(total <= shader::maxThreadgroupBytes, total,
          " bytes of threadgroup memory exceed the limit of ", shader::maxThreadgroupBytes);
}

/// `dispatch` comes with its sizes, and gains its memory here.
std::optional<Fault> execute(const ComputeState& state, shader::Dispatch dispatch,
                             const CommandBuffer& commands) {
  Buffers held = commands.residentBuffers();
  for (const auto& buffer : held) dispatch.resident.push_back(buffer->range());
  const auto hold = [&](const std::weak_ptr<Buffer>& buffer) {
    return *held.insert(stillAlive(buffer)).first;
  };
  for (const auto& [buffer, usage] : state.used) {
    dispatch.resident.push_back(hold(buffer)->range(usage.reads, usage.writes));
  }
  for (const auto& [index, argument] : state.arguments) {
    shader::Binding& binding = dispatch.buffers[index];
    binding = {.offset = argument.offset, .bytes = argument.bytes};
    if (argument.bytes.empty()) binding.buffer = hold(argument.buffer)->range();
  }
  dispatch.threadgroupLengths = state.threadgroupLengths;

  const std::optional<std::string> fault =
      shader::run(*stillAlive(state.pipeline)->function, dispatch);
  if (!fault) return std::nullopt;
  return Fault{Fault::Kind::Shader, *fault};
}

}  // namespace

ComputeEncoder::ComputeEncoder(std::shared_ptr<CommandBuffer> commands, bool isConcurrent)
    : Encoder(std::move(commands), "compute"),
      isConcurrent_(isConcurrent),
      firstStep_(this->commands().add({.claims = {order(true)}})) {}

void ComputeEncoder::setPipeline(const std::shared_ptr<const Pipeline>& pipeline) {
  commands().retain(pipeline);
  state_.pipeline = pipeline;
  hasPipeline_ = true;
}

void ComputeEncoder::setBytes(const void* bytes, uint64_t length, uint64_t index) {
  require(bytes && length != 0 && length <= maxInlineBytes, "setBytes takes 1 to ", maxInlineBytes,
          " bytes, not ", length, " at ", bytes);
  const auto* first = static_cast<const std::byte*>(bytes);
  state_.arguments[slot(index)] = {.bytes = {first, first + length}};
}

void ComputeEncoder::setBuffer(const std::shared_ptr<Buffer>& buffer, uint64_t offset,
                               uint64_t index) {
  state_.arguments.erase(slot(index));
  if (!buffer) return;
  require(offset < buffer->length(), "the offset ", offset, " is outside a buffer of ",
          buffer->length(), " bytes");
  state_.arguments[slot(index)] = {.buffer = buffer, .offset = offset};
  name(buffer, true);
}

void ComputeEncoder::setThreadgroupLength(uint64_t length, uint64_t index) {
  require(length % 16 == 0 && length <= shader::maxThreadgroupBytes,
          "a threadgroup memory length must be a multiple of 16 up to ",
          shader::maxThreadgroupBytes, ", not ", length);
  state_.threadgroupLengths[slot(index)] = length;
}

void ComputeEncoder::useResource(const std::shared_ptr<Buffer>& buffer, ComputeState::Usage usage) {
  name(buffer, usage.writes);
  state_.used[buffer].reads |= usage.reads;
  state_.used[buffer].writes |= usage.writes;
  describe(join("use bytes=", buffer->length()));
}

void ComputeEncoder::dispatch(Extent grid, bool gridCountsThreads, Extent threadgroup) {
  CommandBuffer& target = commands();
  require(hasPipeline_, "a dispatch has no pipeline");
  const auto pipeline = stillAlive(state_.pipeline);
  checkThreadgroup(*pipeline, threadgroup);
  checkArguments(pipeline->kernel(), state_);
  checkThreadgroupMemory(pipeline->kernel(), state_);

  const shader::Dispatch sizes{.threadsPerThreadgroup = narrow(threadgroup),
                               .grid = narrow(grid),
                               .gridCountsThreads = gridCountsThreads};
  const uint64_t threads = volume(grid, gridCountsThreads ? 1 : volume(threadgroup));
  target.add({{order(!isConcurrent_)}, [=, state = state_](CommandBuffer& running) {
                if (auto killed = running.chargeWatchdog(threads)) return killed;
                return execute(state, sizes, running);
              }});
  describe(join("dispatch '", pipeline->label, gridCountsThreads ? "' threads=" : "' groups=",
                spell(grid), " group=", spell(threadgroup)));
}

void ComputeEncoder::barrier() { commands().add({.claims = {order(true)}}); }

void ComputeEncoder::end() {
  commands().addClaims(firstStep_, hazards_);
  hazards_.push_back(order(true));
  commands().add({.claims = std::move(hazards_)});
  Encoder::end();
}

uint32_t ComputeEncoder::slot(uint64_t index) const {
  commands();
  require(index < shader::bufferSlots, "the index ", index, " is not below ", shader::bufferSlots);
  return index;
}

void ComputeEncoder::name(const std::shared_ptr<Buffer>& buffer, bool writes) {
  commands().use(buffer);
  if (buffer->isTracked()) hazards_.push_back({buffer.get(), writes});
}

}  // namespace standin
