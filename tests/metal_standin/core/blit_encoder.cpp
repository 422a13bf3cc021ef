#include "core/blit_encoder.h"

#include <cstring>

namespace standin {
namespace {

// Longer ones have been seen to fail without a word.
constexpr uint64_t maxBlitBytes = uint64_t{1} << 31;

}  // namespace

void BlitEncoder::copy(const std::shared_ptr<Buffer>& from, uint64_t fromOffset,
                       const std::shared_ptr<Buffer>& to, uint64_t toOffset, uint64_t bytes) {
  Step step{.claims = {order(false)}};
  access(step, from, fromOffset, bytes, false);
  access(step, to, toOffset, bytes, true);
  require(from != to || fromOffset + bytes <= toOffset || toOffset + bytes <= fromOffset,
          "the source and destination of a copy overlap");
  step.work = [=, source = std::weak_ptr(from), target = std::weak_ptr(to)](CommandBuffer&) {
    std::memmove(stillAlive(target)->storage() + toOffset,
                 stillAlive(source)->storage() + fromOffset, bytes);
    return std::nullopt;
  };
  commands().add(std::move(step));
  describe(join("copy bytes=", bytes));
}

void BlitEncoder::fill(const std::shared_ptr<Buffer>& to, uint64_t offset, uint64_t bytes,
                       uint8_t value) {
  Step step{.claims = {order(false)}};
  access(step, to, offset, bytes, true);
  step.work = [=, target = std::weak_ptr(to)](CommandBuffer&) {
    std::memset(stillAlive(target)->storage() + offset, value, bytes);
    return std::nullopt;
  };
  commands().add(std::move(step));
  describe(join("fill bytes=", bytes));
}

void BlitEncoder::access(Step& step, const std::shared_ptr<Buffer>& buffer, uint64_t offset,
                         uint64_t bytes, bool writes) {
  require(bytes != 0 && bytes <= maxBlitBytes, "a blit must have 1 byte to 2 GiB, not ", bytes);
  require(offset % 4 == 0 && bytes % 4 == 0, "on macOS a blit's offset (", offset, ") and size (",
          bytes, ") must be multiples of 4");
  require(offset <= buffer->length() && bytes <= buffer->length() - offset, "a blit of ", bytes,
          " bytes at ", offset, " overruns a buffer of ", buffer->length());
  commands().use(buffer);
  if (buffer->isTracked()) step.claims.push_back({buffer.get(), writes});
}

}  // namespace standin
