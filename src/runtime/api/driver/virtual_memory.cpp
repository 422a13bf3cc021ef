// The driver API's virtual memory management.
#include <bit>

#include "runtime/api/driver/contexts.h"
#include "runtime/api/driver/reservation.h"

using namespace smelt::runtime;
using namespace smelt::runtime::driver;

namespace {

/// A context's reservations and handles.
class VirtualMemory {
 public:
  explicit VirtualMemory(Context& context) : context_(context) {}

  static CUresult with(const auto& body) {
    return enterDriver([&] {
      const std::shared_ptr<Context> context = currentContext();
      VirtualMemory& memory = context->part<VirtualMemory>();
      const std::scoped_lock lock(memory.mutex_);
      body(memory);
    });
  }

  /// For a call that static destructors may make after the runtime has shut down.
  static CUresult releasing(const auto& body) { return isExiting() ? CUDA_SUCCESS : with(body); }

  uint64_t reserve(uint64_t bytes, uint64_t alignment) {
    Reservation reservation(context_, bytes, alignment);
    const uint64_t start = reservation.start();
    reservations_.emplace(start, std::move(reservation));
    return start;
  }

  void free(uint64_t address, uint64_t bytes) {
    const Reservation& reservation = reservationAt(address);
    require(reservation.start() == address && reservation.bytes() == bytes &&
            reservation.isEmpty());
    reservations_.erase(address);
  }

  Reservation& reservationAt(uint64_t address) {
    auto entry = reservations_.upper_bound(address);
    require(entry != reservations_.begin());
    Reservation& reservation = (--entry)->second;
    require(address - reservation.start() < reservation.bytes());
    return reservation;
  }

  CUmemGenericAllocationHandle create(uint64_t bytes, const CUmemAllocationProp& properties) {
    static std::atomic<CUmemGenericAllocationHandle> lastHandle = 0;
    require(bytes <= context_.info().memoryBytes - createdBytes_, cudaErrorMemoryAllocation);
    createdBytes_ += bytes;
    return retain(
        {new PhysicalMemory{.handle = ++lastHandle, .bytes = bytes, .properties = properties},
         [this](const PhysicalMemory* memory) {
           createdBytes_ -= memory->bytes;
           delete memory;
         }});
  }

  CUmemGenericAllocationHandle retain(const std::shared_ptr<PhysicalMemory>& memory) {
    return references_.emplace(memory->handle, memory)->first;
  }

  const std::shared_ptr<PhysicalMemory>& find(CUmemGenericAllocationHandle handle) {
    return referenceTo(handle)->second;
  }

  void release(CUmemGenericAllocationHandle handle) { references_.erase(referenceTo(handle)); }

 private:
  using References = std::multimap<CUmemGenericAllocationHandle, std::shared_ptr<PhysicalMemory>>;

  References::iterator referenceTo(CUmemGenericAllocationHandle handle) {
    const auto reference = references_.find(handle);
    require(reference != references_.end());
    return reference;
  }

  Context& context_;
  std::mutex mutex_;
  uint64_t createdBytes_ = 0;  ///< It must outlive the memory that it counts.
  References references_;
  std::map<uint64_t, Reservation> reservations_;
};

void checkSize(uint64_t bytes) { require(bytes > 0 && bytes % mappingGranularity == 0); }

void checkLocation(const CUmemLocation& location) {
  if (location.type > CU_MEM_LOCATION_TYPE_DEVICE)
    failLoudly(cudaErrorNotSupported, "virtual memory cannot be the host's; use cuMemHostAlloc");
  require(location.type == CU_MEM_LOCATION_TYPE_DEVICE);
  requireDevice(location.id);
}

const CUmemAllocationProp& checked(const CUmemAllocationProp* properties) {
  require(input(properties).type == CU_MEM_ALLOCATION_TYPE_PINNED);
  checkLocation(properties->location);
  return *properties;
}

CUresult refuseSharing(const char* call) {
  return enterDriver([&] {
    failLoudly(cudaErrorNotSupported,
               std::string(call) + " is not supported: memory cannot be shared between processes");
  });
}

}  // namespace

CUresult cuMemGetAllocationGranularity(size_t* bytes, const CUmemAllocationProp* properties,
                                       CUmemAllocationGranularity_flags option) {
  return enterDriver([&] {
    require(properties != nullptr && option <= CU_MEM_ALLOC_GRANULARITY_RECOMMENDED);
    output(bytes) = mappingGranularity;
  });
}

CUresult cuMemAddressReserve(CUdeviceptr* pointer, size_t bytes, size_t alignment, CUdeviceptr hint,
                             unsigned long long flags) {
  return VirtualMemory::with([&](VirtualMemory& memory) {
    checkSize(bytes);
    require(pointer != nullptr && flags == 0 && std::popcount(alignment) <= 1);
    *pointer = memory.reserve(bytes, alignment);
  });
}

CUresult cuMemAddressFree(CUdeviceptr pointer, size_t bytes) {
  return VirtualMemory::releasing([&](VirtualMemory& memory) { memory.free(pointer, bytes); });
}

CUresult cuMemCreate(CUmemGenericAllocationHandle* handle, size_t bytes,
                     const CUmemAllocationProp* properties, unsigned long long flags) {
  return VirtualMemory::with([&](VirtualMemory& memory) {
    checkSize(bytes);
    require(handle != nullptr && flags == 0);
    CUmemAllocationProp granted = checked(properties);
    granted.allocFlags.compressionType = CU_MEM_ALLOCATION_COMP_NONE;
    *handle = memory.create(bytes, granted);
  });
}

CUresult cuMemRelease(CUmemGenericAllocationHandle handle) {
  return VirtualMemory::releasing([&](VirtualMemory& memory) { memory.release(handle); });
}

CUresult cuMemMap(CUdeviceptr pointer, size_t bytes, size_t offset,
                  CUmemGenericAllocationHandle handle, unsigned long long flags) {
  return VirtualMemory::with([&](VirtualMemory& memory) {
    checkSize(bytes);
    require(flags == 0);
    const std::shared_ptr<PhysicalMemory>& physical = memory.find(handle);
    if (offset != 0 || bytes != physical->bytes)
      failLoudly(cudaErrorNotSupported, "cuMemMap maps only the whole of an allocation");
    memory.reservationAt(pointer).map(pointer, physical);
  });
}

CUresult cuMemUnmap(CUdeviceptr pointer, size_t bytes) {
  return VirtualMemory::releasing(
      [&](VirtualMemory& memory) { memory.reservationAt(pointer).unmap(pointer, bytes); });
}

CUresult cuMemSetAccess(CUdeviceptr pointer, size_t bytes, const CUmemAccessDesc* descriptions,
                        size_t count) {
  return VirtualMemory::with([&](VirtualMemory& memory) {
    require(descriptions != nullptr && count > 0);
    for (const auto& [location, access] : std::span(descriptions, count)) {
      checkLocation(location);
      require(access <= CU_MEM_ACCESS_FLAGS_PROT_READ ||
              access == CU_MEM_ACCESS_FLAGS_PROT_READWRITE);
    }
    memory.reservationAt(pointer).setAccess(pointer, bytes, descriptions[count - 1].flags);
  });
}

CUresult cuMemGetAccess(unsigned long long* flags, const CUmemLocation* location,
                        CUdeviceptr pointer) {
  return VirtualMemory::with([&](VirtualMemory& memory) {
    checkLocation(input(location));
    output(flags) = memory.reservationAt(pointer).mappingAt(pointer).access;
  });
}

CUresult cuMemGetAllocationPropertiesFromHandle(CUmemAllocationProp* properties,
                                                CUmemGenericAllocationHandle handle) {
  return VirtualMemory::with(
      [&](VirtualMemory& memory) { output(properties) = memory.find(handle)->properties; });
}

CUresult cuMemRetainAllocationHandle(CUmemGenericAllocationHandle* handle, void* pointer) {
  return VirtualMemory::with([&](VirtualMemory& memory) {
    require(handle != nullptr);
    const auto address = reinterpret_cast<uint64_t>(pointer);
    *handle = memory.retain(memory.reservationAt(address).mappingAt(address).memory);
  });
}

CUresult cuMemExportToShareableHandle(void*, CUmemGenericAllocationHandle,
                                      CUmemAllocationHandleType, unsigned long long) {
  return refuseSharing(__func__);
}

CUresult cuMemImportFromShareableHandle(CUmemGenericAllocationHandle*, void*,
                                        CUmemAllocationHandleType) {
  return refuseSharing(__func__);
}
