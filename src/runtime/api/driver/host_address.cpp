#include "runtime/api/driver/host_address.h"

#include "runtime/api/entry.h"

using namespace smelt::runtime;

cudaError_t __smeltGetHostAddress(void** host, const void* devicePointer) {
  return withContext([&](Context& context) {
    const Location location = context.memory().locate(devicePointer, Side::Device);
    require(location.isOnDevice());
    output(host) = location.region.host();
  });
}
