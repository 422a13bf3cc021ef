#include "runtime/backend/metal/row_kernel.h"

namespace smelt::runtime::metal {
namespace {

/// `Rows` mirrors RowArguments.
constexpr const char* sourceTemplate = R"(
using namespace metal;

struct Rows {
  ulong to;
  ulong from;
  ulong toPitch;
  ulong fromPitch;
  uint unitsPerRow;
  uint units;
  uint pattern;
};

kernel void ENTRY(constant Rows& rows [[buffer(0)]], uint3 position [[thread_position_in_grid]]) {
  if (position.x >= rows.units) return;
  const ulong row = position.x / rows.unitsPerRow;
  const ulong column = ulong(position.x % rows.unitsPerRow) * sizeof(UNIT);
  device UNIT* to = reinterpret_cast<device UNIT*>(rows.to + row * rows.toPitch + column);
#if COPIES
  *to = *reinterpret_cast<device UNIT*>(rows.from + row * rows.fromPitch + column);
#else
  *to = UNIT(rows.pattern);
#endif
}
)";

image::Kernel kernelFor(RowKernel::Job job, uint32_t unitBytes) {
  const bool copies = job == RowKernel::Job::Copy;
  const std::string unit = unitBytes == 1 ? "uchar" : unitBytes == 4 ? "uint" : "uint4";
  const std::string source = "#include <metal_stdlib>\n#define UNIT " + unit + "\n#define COPIES " +
                             (copies ? "1" : "0") + "\n#define ENTRY " + image::mslEntryPoint +
                             sourceTemplate;
  const std::span<const std::byte> bytes = std::as_bytes(std::span(source));
  return {.name = copies ? "memcpy" : "memset",
          .forms = {{.format = image::CodeFormat::Msl,
                     .inlineArgumentBytes = sizeof(RowArguments),
                     .bytes = {bytes.begin(), bytes.end()}}}};
}

}  // namespace

const Pipeline& RowKernel::pipeline(Job job, uint32_t unitBytes) {
  Built& built = built_[{job, unitBytes}];
  if (!built.pipeline) {
    built.kernel = kernelFor(job, unitBytes);
    built.pipeline = builder_.build({.kernel = &built.kernel,
                                     .code = built.kernel.forms.data(),
                                     .block = {rowKernelThreads, 1, 1}});
  }
  return *built.pipeline;
}

}  // namespace smelt::runtime::metal
