#include "core/pipeline.h"

#include <algorithm>

#include "core/misuse.h"
#include "core/settings.h"
#include "core/trace.h"

namespace standin {

shader::Result<Pipeline> buildPipeline(Pipeline request) {
  const shader::Kernel& kernel = request.kernel();
  require(request.maxThreads <= shader::maxThreadsPerThreadgroup, "a pipeline cannot have ",
          request.maxThreads, " threads per threadgroup");
  if (kernel.staticThreadgroupBytes > shader::maxThreadgroupBytes) {
    return {.message =
                join(kernel.name, " declares ", kernel.staticThreadgroupBytes,
                     " bytes of threadgroup memory; the limit is ", shader::maxThreadgroupBytes)};
  }
  if (request.maxThreads == 0) request.maxThreads = kernel.maxTotalThreads;
  if (kernel.maxTotalThreads != 0 && request.maxThreads != kernel.maxTotalThreads) {
    return {.message =
                join("the descriptor asks for ", request.maxThreads,
                     " threads per threadgroup, and the source for ", kernel.maxTotalThreads)};
  }
  if (request.maxThreads == 0) request.maxThreads = shader::maxThreadsPerThreadgroup;
  request.maxThreads = std::min(request.maxThreads, settings().pipelineThreads);
  trace(join("pipeline '", request.label, "' threads=", request.maxThreads, "\n"));
  return {.value = std::make_shared<Pipeline>(std::move(request))};
}

}  // namespace standin
