// NVML's queries, answered from what the runtime says of its device.
#include <nvml.h>

#include <cstdio>
#include <cstring>

#include "runtime/api/entry.h"
#include "runtime/core/device_choice.h"
#include "runtime/core/properties.h"

using namespace smelt::runtime;

namespace {

std::atomic<int> initialisations = 0;

nvmlDevice_t onlyDevice() { return reinterpret_cast<nvmlDevice_t>(&initialisations); }

/// `body` is given the device's properties, and returns a result.
nvmlReturn_t withSystem(const auto& body) noexcept {
  if (initialisations <= 0) return NVML_ERROR_UNINITIALIZED;
  try {
    return body(describe(chosenAdapter().info));
  } catch (...) {
    const bool isMisuse = currentFailure() == cudaErrorInvalidValue;
    return isMisuse ? NVML_ERROR_INVALID_ARGUMENT : NVML_ERROR_UNKNOWN;
  }
}

nvmlReturn_t withDevice(nvmlDevice_t device, const auto& body) {
  return withSystem([&](const cudaDeviceProp& properties) {
    require(device == onlyDevice());
    return body(properties);
  });
}

template <class Value>
nvmlReturn_t give(Value* to, const std::type_identity_t<Value>& value) {
  output(to) = value;
  return NVML_SUCCESS;
}

nvmlReturn_t giveText(char* to, unsigned length, const std::string& text) {
  require(to != nullptr);
  if (text.size() >= length) return NVML_ERROR_INSUFFICIENT_SIZE;
  std::memcpy(to, text.c_str(), text.size() + 1);
  return NVML_SUCCESS;
}

nvmlReturn_t refuse(nvmlDevice_t device, const char* call) {
  return withDevice(device, [&](const cudaDeviceProp&) {
    warn(std::string(call) + " is not supported: the device does not report it");
    return NVML_ERROR_NOT_SUPPORTED;
  });
}

std::string uuidText(const cudaUUID_t& uuid) {
  std::string text = "GPU";
  for (size_t i = 0; i < sizeof uuid.bytes; ++i) {
    if (i == 0 || i == 4 || i == 6 || i == 8 || i == 10) text += '-';
    const auto byte = static_cast<uint8_t>(uuid.bytes[i]);
    text += {"0123456789abcdef"[byte / 16], "0123456789abcdef"[byte % 16]};
  }
  return text;
}

}  // namespace

nvmlReturn_t nvmlInit() {
  try {
    chosenAdapter();
  } catch (...) {
    return NVML_ERROR_DRIVER_NOT_LOADED;
  }
  ++initialisations;
  return NVML_SUCCESS;
}

nvmlReturn_t nvmlInitWithFlags(unsigned) { return nvmlInit(); }

nvmlReturn_t nvmlShutdown() {
  return withSystem([](const auto&) {
    --initialisations;
    return NVML_SUCCESS;
  });
}

const char* nvmlErrorString(nvmlReturn_t result) {
  switch (result) {
    case NVML_SUCCESS:
      return "Success";
    case NVML_ERROR_UNINITIALIZED:
      return "Uninitialized";
    case NVML_ERROR_INVALID_ARGUMENT:
      return "Invalid Argument";
    case NVML_ERROR_NOT_SUPPORTED:
      return "Not Supported";
    case NVML_ERROR_NOT_FOUND:
      return "Not Found";
    case NVML_ERROR_INSUFFICIENT_SIZE:
      return "Insufficient Size";
    case NVML_ERROR_DRIVER_NOT_LOADED:
      return "Driver Not Loaded";
    default:
      return "Unknown Error";
  }
}

// The runtime is its own driver, so both go by the toolkit's version.
nvmlReturn_t nvmlSystemGetDriverVersion(char* text, unsigned length) {
  return withSystem([&](const auto&) {
    return giveText(text, length,
                    std::to_string(NVML_CUDA_DRIVER_VERSION_MAJOR(CUDART_VERSION)) + "." +
                        std::to_string(NVML_CUDA_DRIVER_VERSION_MINOR(CUDART_VERSION)));
  });
}

nvmlReturn_t nvmlSystemGetNVMLVersion(char* text, unsigned length) {
  return nvmlSystemGetDriverVersion(text, length);
}

nvmlReturn_t nvmlSystemGetCudaDriverVersion(int* version) {
  return version ? give(version, CUDART_VERSION) : NVML_ERROR_INVALID_ARGUMENT;
}

nvmlReturn_t nvmlDeviceGetCount(unsigned* count) {
  return withSystem([&](const auto&) { return give(count, 1); });
}

nvmlReturn_t nvmlDeviceGetHandleByIndex(unsigned index, nvmlDevice_t* device) {
  return withSystem([&](const auto&) {
    require(index == 0);
    return give(device, onlyDevice());
  });
}

nvmlReturn_t nvmlDeviceGetHandleByPciBusId(const char* text, nvmlDevice_t* device) {
  return withSystem([&](const auto&) {
    require(text != nullptr && parsePciAddress(text).has_value());
    const bool isOurs = parsePciAddress(text) == chosenAdapter().info.pciAddress;
    return isOurs ? give(device, onlyDevice()) : NVML_ERROR_NOT_FOUND;
  });
}

nvmlReturn_t nvmlDeviceGetHandleByUUID(const char* text, nvmlDevice_t* device) {
  return withSystem([&](const cudaDeviceProp& properties) {
    require(text != nullptr);
    return text == uuidText(properties.uuid) ? give(device, onlyDevice()) : NVML_ERROR_NOT_FOUND;
  });
}

nvmlReturn_t nvmlDeviceGetIndex(nvmlDevice_t device, unsigned* index) {
  return withDevice(device, [&](const auto&) { return give(index, 0); });
}

nvmlReturn_t nvmlDeviceGetName(nvmlDevice_t device, char* text, unsigned length) {
  return withDevice(device, [&](const cudaDeviceProp& properties) {
    // A Vulkan device's name may be longer than the buffer that NVML promises is enough.
    const size_t limit = std::max<size_t>(length, NVML_DEVICE_NAME_BUFFER_SIZE) - 1;
    return giveText(text, length, std::string(properties.name).substr(0, limit));
  });
}

nvmlReturn_t nvmlDeviceGetUUID(nvmlDevice_t device, char* text, unsigned length) {
  return withDevice(device, [&](const cudaDeviceProp& properties) {
    return giveText(text, length, uuidText(properties.uuid));
  });
}

nvmlReturn_t nvmlDeviceGetPciInfo(nvmlDevice_t device, nvmlPciInfo_t* info) {
  return withDevice(device, [&](const cudaDeviceProp& properties) {
    nvmlPciInfo_t pci{};
    pci.domain = properties.pciDomainID;
    pci.bus = properties.pciBusID;
    pci.device = properties.pciDeviceID;
    std::snprintf(pci.busId, sizeof pci.busId, NVML_DEVICE_PCI_BUS_ID_FMT, pci.domain, pci.bus,
                  pci.device);
    std::snprintf(pci.busIdLegacy, sizeof pci.busIdLegacy, NVML_DEVICE_PCI_BUS_ID_LEGACY_FMT,
                  pci.domain, pci.bus, pci.device);
    return give(info, pci);
  });
}

nvmlReturn_t nvmlDeviceGetMemoryInfo(nvmlDevice_t device, nvmlMemory_t* memory) {
  return withDevice(device, [&](const cudaDeviceProp& properties) {
    const uint64_t unused = currentContext()->memory().freeBytes();
    return give(memory, {properties.totalGlobalMem, unused, properties.totalGlobalMem - unused});
  });
}

nvmlReturn_t nvmlDeviceGetMemoryBusWidth(nvmlDevice_t device, unsigned* bits) {
  return withDevice(device, [&](const cudaDeviceProp& properties) {
    return give(bits, properties.memoryBusWidth);
  });
}

nvmlReturn_t nvmlDeviceGetClockInfo(nvmlDevice_t device, nvmlClockType_t clock,
                                    unsigned* megahertz) {
  if (clock == NVML_CLOCK_VIDEO) return refuse(device, "NVML_CLOCK_VIDEO");
  return withDevice(device, [&](const cudaDeviceProp& properties) {
    require(static_cast<unsigned>(clock) < NVML_CLOCK_COUNT);
    const int kilohertz =
        clock == NVML_CLOCK_MEM ? properties.memoryClockRate : properties.clockRate;
    return give(megahertz, kilohertz / 1000);
  });
}

nvmlReturn_t nvmlDeviceGetMaxClockInfo(nvmlDevice_t device, nvmlClockType_t clock,
                                       unsigned* megahertz) {
  return nvmlDeviceGetClockInfo(device, clock, megahertz);
}

nvmlReturn_t nvmlDeviceGetCudaComputeCapability(nvmlDevice_t device, int* major, int* minor) {
  return withDevice(device, [&](const cudaDeviceProp& properties) {
    output(major) = properties.major;
    return give(minor, properties.minor);
  });
}

nvmlReturn_t nvmlDeviceGetComputeMode(nvmlDevice_t device, nvmlComputeMode_t* mode) {
  return withDevice(device, [&](const auto&) { return give(mode, NVML_COMPUTEMODE_DEFAULT); });
}

nvmlReturn_t nvmlDeviceGetTemperature(nvmlDevice_t device, nvmlTemperatureSensors_t, unsigned*) {
  return refuse(device, __func__);
}

nvmlReturn_t nvmlDeviceGetTemperatureThreshold(nvmlDevice_t device, nvmlTemperatureThresholds_t,
                                               unsigned*) {
  return refuse(device, __func__);
}

nvmlReturn_t nvmlDeviceGetFanSpeed(nvmlDevice_t device, unsigned*) {
  return refuse(device, __func__);
}

nvmlReturn_t nvmlDeviceGetPowerUsage(nvmlDevice_t device, unsigned*) {
  return refuse(device, __func__);
}

nvmlReturn_t nvmlDeviceGetPowerManagementLimit(nvmlDevice_t device, unsigned*) {
  return refuse(device, __func__);
}

nvmlReturn_t nvmlDeviceGetEnforcedPowerLimit(nvmlDevice_t device, unsigned*) {
  return refuse(device, __func__);
}

nvmlReturn_t nvmlDeviceGetTotalEnergyConsumption(nvmlDevice_t device, unsigned long long*) {
  return refuse(device, __func__);
}

nvmlReturn_t nvmlDeviceGetUtilizationRates(nvmlDevice_t device, nvmlUtilization_t*) {
  return refuse(device, __func__);
}

nvmlReturn_t nvmlDeviceGetCurrentClocksThrottleReasons(nvmlDevice_t device, unsigned long long*) {
  return refuse(device, __func__);
}

nvmlReturn_t nvmlDeviceGetSamples(nvmlDevice_t device, nvmlSamplingType_t, unsigned long long,
                                  nvmlValueType_t*, unsigned*, nvmlSample_t*) {
  return refuse(device, __func__);
}
