#include "compiler/lower/describe_kernel.h"

#include "compiler/lower/ir_helpers.h"
#include "compiler/lower/layout_shared.h"
#include "compiler/lower/memory.h"
#include "compiler/lower/primitives.h"
#include "compiler/source_error.h"

namespace smelt::lower {
using namespace llvm;
namespace {

constexpr uint64_t maxStaticSharedBytes = uint64_t{48} * 1024;
constexpr uint64_t maxLocalBytes = uint64_t{512} * 1024;

uint32_t launchBound(const Function& kernel) {
  uint32_t bound = 0;
  const StringRef text = kernel.getFnAttribute("nvvm.maxntid").getValueAsString();
  return text.getAsInteger(10, bound) ? 0 : bound;
}

uint64_t totalLocalBytes(Function& function) {
  uint64_t total = 0;
  for (const AllocaInst* local : collect<AllocaInst>(function)) {
    total += localBytes(*local);
  }
  return total;
}

}  // namespace

Error describeKernel(Function& function, Context& context) {
  if (!isKernel(function)) return Error::success();
  const uint64_t shared = staticSharedBytes(function);
  const uint64_t local = totalLocalBytes(function);
  if (shared > maxStaticSharedBytes) {
    return errorAt(function, "this kernel declares " + Twine(shared) +
                                 " bytes of shared memory; the limit is 49152");
  }
  if (local > maxLocalBytes) {
    return errorAt(function, "this kernel needs " + Twine(local) +
                                 " bytes of local memory for each thread; the limit is 524288");
  }
  image::Kernel& kernel = context.factsOf(function).kernel;
  kernel.name = function.getName();
  kernel.staticSharedBytes = shared;
  kernel.localBytes = local;
  kernel.maxThreadsPerBlock = launchBound(function);
  kernel.writesLog = usesPrimitive(function, Primitive::LogAddress);
  kernel.usesHeap = usesPrimitive(function, Primitive::HeapAddress);
  for (CallInst* call : collect<CallInst>(function)) {
    if (primitiveOf(*call) != Primitive::MeetHost) continue;
    kernel.meetsHost = true;
    call->eraseFromParent();
  }
  return Error::success();
}

}  // namespace smelt::lower
