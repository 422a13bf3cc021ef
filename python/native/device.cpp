// Memory, modules and launches. Addresses and handles cross as integers.
#include <cuda.h>
#include <cuda_runtime_api.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <chrono>
#include <thread>

#include "bindings.h"
#include "runtime/api/driver/host_address.h"

namespace smelt::python {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using Address = uintptr_t;
using Dimensions = std::array<unsigned, 3>;

struct DeviceFailure {
  cudaError_t code;
};

/// The driver API numbers its errors as the runtime API does.
void require(int status) {
  if (status != cudaSuccess) throw DeviceFailure{static_cast<cudaError_t>(status)};
}

void* pointerAt(Address address) { return reinterpret_cast<void*>(address); }
Address addressOf(const void* pointer) { return reinterpret_cast<Address>(pointer); }

bool isReady(cudaError_t status) {
  if (status == cudaErrorNotReady) return false;
  require(status);
  return true;
}

bool isIdle() { return isReady(cudaStreamQuery(nullptr)); }

/// The runtime's own waits are deaf to signals, so this polls, and lets Python handle them. It
/// may oversleep by one part in `precision`.
void waitUntil(const auto& isDone, int precision = 16) {
  const Clock::time_point start = Clock::now();
  while (true) {
    {
      const nb::gil_scoped_release release;
      for (const auto pause = Clock::now() + 20ms; Clock::now() < pause;) {
        if (isDone()) return;
        const Clock::duration waited = Clock::now() - start;
        if (waited < precision * 3us) continue;
        std::this_thread::sleep_for(std::min<Clock::duration>(waited / precision, 2ms));
      }
    }
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
  }
}

/// A launch into a full queue would wait inside the runtime, so the waiting is done here, before it
/// fills. The GIL guards the count.
void keepQueueShort() {
  constexpr unsigned launchesPerMark = 64;
  static unsigned launches = 0;
  if (++launches % launchesPerMark != 0) return;
  static const cudaEvent_t mark = [] {
    cudaEvent_t event = nullptr;
    require(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
    return event;
  }();
  const auto advanceMark = [] {
    if (!isReady(cudaEventQuery(mark))) return false;
    require(cudaEventRecord(mark, nullptr));
    return true;
  };
  // Polling seldom leaves no gap: the launches after the mark keep the device busy.
  waitUntil(advanceMark, /*precision=*/1);
}

class Function {
 public:
  Function(Address module, const char* symbol, std::vector<size_t> offsets)
      : offsets_(std::move(offsets)) {
    require(cuModuleGetFunction(&function_, static_cast<CUmodule>(pointerAt(module)), symbol));
  }

  void launch(const Dimensions& grid, const Dimensions& block, unsigned sharedBytes,
              const nb::bytes& packed) const {
    keepQueueShort();
    std::vector<void*> arguments;
    arguments.reserve(offsets_.size());
    for (const size_t offset : offsets_)
      arguments.push_back(const_cast<char*>(packed.c_str()) + offset);
    const nb::gil_scoped_release release;
    require(cuLaunchKernel(function_, grid[0], grid[1], grid[2], block[0], block[1], block[2],
                           sharedBytes, nullptr, arguments.data(), nullptr));
  }

  void allowSharedBytes(int bytes) const {
    require(cuFuncSetAttribute(function_, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, bytes));
  }

 private:
  CUfunction function_ = nullptr;
  std::vector<size_t> offsets_;
};

Address allocate(size_t bytes) {
  void* pointer = nullptr;
  require(cudaMalloc(&pointer, bytes));
  return addressOf(pointer);
}

void release(Address address) { require(cudaFree(pointerAt(address))); }

void clear(Address address, size_t bytes) {
  require(cudaMemsetAsync(pointerAt(address), 0, bytes, nullptr));
}

void copy(Address to, Address from, size_t bytes, cudaMemcpyKind kind) {
  waitUntil(isIdle);
  const nb::gil_scoped_release release;
  require(cudaMemcpy(pointerAt(to), pointerAt(from), bytes, kind));
}

void upload(Address to, Address from, size_t bytes) {
  copy(to, from, bytes, cudaMemcpyHostToDevice);
}

void download(Address to, Address from, size_t bytes) {
  copy(to, from, bytes, cudaMemcpyDeviceToHost);
}

Address hostAddress(Address address) {
  void* host = nullptr;
  require(__smeltGetHostAddress(&host, pointerAt(address)));
  return addressOf(host);
}

Address load(const nb::bytes& text) {
  const char* image = text.c_str();
  const nb::gil_scoped_release release;
  CUmodule module = nullptr;
  require(cuModuleLoadData(&module, image));
  return addressOf(module);
}

void unload(Address module) { require(cuModuleUnload(static_cast<CUmodule>(pointerAt(module)))); }

Address variableAddress(Address module, const char* symbol) {
  CUdeviceptr address = 0;
  require(cuModuleGetGlobal(&address, nullptr, static_cast<CUmodule>(pointerAt(module)), symbol));
  return address;
}

nb::str deviceName() {
  cudaDeviceProp properties{};
  require(cudaGetDeviceProperties(&properties, 0));
  return nb::str(properties.name);
}

void translateFailure(const std::exception_ptr& thrown, void*) {
  try {
    std::rethrow_exception(thrown);
  } catch (const DeviceFailure& failure) {
    setError("CudaError", cudaGetErrorName(failure.code), cudaGetErrorString(failure.code));
  }
}

}  // namespace

void bindDevice(nb::module_& module) {
  nb::register_exception_translator(translateFailure);
  // A daemon thread may rightly hold a kernel when the interpreter ends.
  nb::set_leak_warnings(false);
  nb::class_<Function>(module, "Function")
      .def(nb::init<Address, const char*, std::vector<size_t>>(), WithoutGil())
      .def("launch", &Function::launch)
      .def("allow_shared_bytes", &Function::allowSharedBytes, WithoutGil());
  module.def("synchronize", [] { waitUntil(isIdle); });
  module.def("is_idle", isIdle, WithoutGil());
  module.def("allocate", allocate, WithoutGil());
  module.def("free", release, WithoutGil());
  module.def("clear", clear, WithoutGil());
  module.def("upload", upload);
  module.def("download", download);
  module.def("host_address", hostAddress, WithoutGil());
  module.def("load", load);
  module.def("unload", unload, WithoutGil());
  module.def("variable_address", variableAddress, WithoutGil());
  module.def("device_name", deviceName);
}

}  // namespace smelt::python
