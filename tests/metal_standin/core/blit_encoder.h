#pragma once

#include <cstdint>
#include <memory>

#include "core/encoder.h"

namespace standin {

/// Its commands are ordered only by fences and tracked buffers, even among themselves.
class BlitEncoder : public Encoder {
 public:
  explicit BlitEncoder(std::shared_ptr<CommandBuffer> commands)
      : Encoder(std::move(commands), "blit") {}

  void copy(const std::shared_ptr<Buffer>& from, uint64_t fromOffset,
            const std::shared_ptr<Buffer>& to, uint64_t toOffset, uint64_t bytes);
  void fill(const std::shared_ptr<Buffer>& to, uint64_t offset, uint64_t bytes, uint8_t value);

 private:
  void access(Step& step, const std::shared_ptr<Buffer>& buffer, uint64_t offset, uint64_t bytes,
              bool writes);
};

}  // namespace standin
