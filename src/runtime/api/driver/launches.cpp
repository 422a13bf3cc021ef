// The driver API's functions and launches. A CUfunction is the address that a kernel is registered
// under, as the runtime API takes it.
#include <cuda_runtime.h>

#include <cstring>

#include "runtime/api/driver/contexts.h"

using namespace smelt::runtime;
using namespace smelt::runtime::driver;

namespace {

/// With the arguments side by side, each at its own alignment.
cudaError_t launchPacked(CUfunction function, dim3 grid, dim3 block, size_t sharedBytes,
                         CUstream stream, std::span<std::byte> packed) {
  std::vector<void*> arguments;
  for (const auto& [offset, size] :
       currentContext()->modules().function(function)->kernel().parameters) {
    const size_t start = offset - sizeof(smelt::image::LaunchHeader);
    require(start + size <= packed.size());
    arguments.push_back(packed.data() + start);
  }
  return cudaLaunchKernel(function, grid, block, arguments.data(), sharedBytes, stream);
}

std::span<std::byte> packedIn(void** extra) {
  std::byte* start = nullptr;
  size_t bytes = 0;
  for (; *extra != CU_LAUNCH_PARAM_END; extra += 2) {
    if (*extra == CU_LAUNCH_PARAM_BUFFER_POINTER) {
      start = static_cast<std::byte*>(extra[1]);
    } else {
      require(*extra == CU_LAUNCH_PARAM_BUFFER_SIZE);
      // Programs keep it in an int or a size_t, and NVIDIA's driver takes either.
      bytes = input(static_cast<const uint32_t*>(extra[1]));
    }
  }
  return {start, start != nullptr ? bytes : 0};
}

/// The driver API has no code for an invalid configuration.
CUresult launching(const auto& body) {
  const CUresult status = enterDriver(body);
  return static_cast<cudaError_t>(status) == cudaErrorInvalidConfiguration
             ? CUDA_ERROR_INVALID_VALUE
             : status;
}

/// What the retired calls have set for each function's next launch.
class Settings {
 public:
  struct Launch {
    dim3 block;
    size_t sharedBytes = 0;
    std::vector<std::byte> arguments;
  };

  explicit Settings(Context&) {}

  static auto with(CUfunction function, const auto& body) {
    const std::shared_ptr<Context> context = currentContext();
    context->modules().function(function);
    Settings& settings = context->part<Settings>();
    const std::scoped_lock lock(settings.mutex_);
    return body(settings.launches_[function]);
  }

 private:
  std::mutex mutex_;
  std::map<CUfunction, Launch> launches_;
};

CUresult changeSettings(CUfunction function, const auto& change) {
  return enterDriver([&] { Settings::with(function, change); });
}

}  // namespace

CUresult cuFuncGetAttribute(int* value, CUfunction_attribute attribute, CUfunction function) {
  return enterDriver([&] {
    const cudaFuncAttributes has = currentContext()->modules().function(function)->attributes();
    // In the order of CUfunction_attribute.
    const int values[] = {has.maxThreadsPerBlock,
                          static_cast<int>(has.sharedSizeBytes),
                          static_cast<int>(has.constSizeBytes),
                          static_cast<int>(has.localSizeBytes),
                          has.numRegs,
                          has.ptxVersion,
                          has.binaryVersion,
                          has.cacheModeCA,
                          has.maxDynamicSharedSizeBytes,
                          has.preferredShmemCarveout};
    require(static_cast<size_t>(attribute) < std::size(values));
    output(value) = values[attribute];
  });
}

CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute, int value) {
  return enterDriver([&] {
    return cudaFuncSetAttribute(function, static_cast<cudaFuncAttribute>(attribute), value);
  });
}

CUresult cuFuncSetCacheConfig(CUfunction function, CUfunc_cache config) {
  return enterDriver(
      [&] { return cudaFuncSetCacheConfig(function, static_cast<cudaFuncCache>(config)); });
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, CUfunction function,
                                                     int blockSize, size_t sharedBytes) {
  return enterDriver([&] {
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, function, blockSize, sharedBytes);
  });
}

CUresult cuOccupancyMaxPotentialBlockSize(int* gridSize, int* blockSize, CUfunction function,
                                          CUoccupancyB2DSize sharedBytesFor, size_t sharedBytes,
                                          int blockSizeLimit) {
  const auto bytesFor = [&](int threads) {
    return sharedBytesFor != nullptr ? sharedBytesFor(threads) : sharedBytes;
  };
  return enterDriver([&] {
    return cudaOccupancyMaxPotentialBlockSizeVariableSMem(gridSize, blockSize, function, bytesFor,
                                                          blockSizeLimit);
  });
}

CUresult cuLaunchKernel(CUfunction function, unsigned int gridX, unsigned int gridY,
                        unsigned int gridZ, unsigned int blockX, unsigned int blockY,
                        unsigned int blockZ, unsigned int sharedBytes, CUstream stream,
                        void** arguments, void** extra) {
  const dim3 grid(gridX, gridY, gridZ);
  const dim3 block(blockX, blockY, blockZ);
  return launching([&] {
    require(arguments == nullptr || extra == nullptr);
    return extra != nullptr
               ? launchPacked(function, grid, block, sharedBytes, stream, packedIn(extra))
               : cudaLaunchKernel(function, grid, block, arguments, sharedBytes, stream);
  });
}

CUresult cuLaunchCooperativeKernel(CUfunction function, unsigned int gridX, unsigned int gridY,
                                   unsigned int gridZ, unsigned int blockX, unsigned int blockY,
                                   unsigned int blockZ, unsigned int sharedBytes, CUstream stream,
                                   void** arguments) {
  return cuLaunchKernel(function, gridX, gridY, gridZ, blockX, blockY, blockZ, sharedBytes, stream,
                        arguments, nullptr);
}

CUresult cuFuncSetBlockShape(CUfunction function, int x, int y, int z) {
  return changeSettings(function, [&](Settings::Launch& launch) { launch.block = dim3(x, y, z); });
}

CUresult cuFuncSetSharedSize(CUfunction function, unsigned int bytes) {
  return changeSettings(function, [&](Settings::Launch& launch) { launch.sharedBytes = bytes; });
}

// The kernel knows its own.
CUresult cuParamSetSize(CUfunction function, unsigned int bytes) {
  return changeSettings(function, [](Settings::Launch&) {});
}

CUresult cuParamSetv(CUfunction function, int offset, void* value, unsigned int bytes) {
  constexpr size_t mostBytes = 4096;
  return changeSettings(function, [&](Settings::Launch& launch) {
    require(value != nullptr && offset >= 0 && size_t{bytes} + offset <= mostBytes);
    launch.arguments.resize(mostBytes);
    std::memcpy(launch.arguments.data() + offset, value, bytes);
  });
}

CUresult cuParamSeti(CUfunction function, int offset, unsigned int value) {
  return cuParamSetv(function, offset, &value, sizeof value);
}
CUresult cuParamSetf(CUfunction function, int offset, float value) {
  return cuParamSetv(function, offset, &value, sizeof value);
}

CUresult cuLaunchGridAsync(CUfunction function, int width, int height, CUstream stream) {
  return launching([&] {
    return Settings::with(function, [&](Settings::Launch& launch) {
      return launchPacked(function, dim3(width, height), launch.block, launch.sharedBytes, stream,
                          launch.arguments);
    });
  });
}

CUresult cuLaunchGrid(CUfunction function, int width, int height) {
  return cuLaunchGridAsync(function, width, height, nullptr);
}
CUresult cuLaunch(CUfunction function) { return cuLaunchGrid(function, 1, 1); }
