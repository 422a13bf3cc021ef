#include "tools/device_list.h"

#include <iomanip>
#include <ostream>
#include <vector>

#include "smelt/devices.h"
#include "tools/driver/failure.h"

namespace smelt {
namespace {

void printDevice(std::ostream& out, const SmeltDevice& device) {
  constexpr double bytesPerGibibyte = 1 << 30;
  out << std::left << std::setw(8) << device.backend << device.name;
  if (device.memoryBytes != 0) {
    out << ", " << std::fixed << std::setprecision(1)
        << static_cast<double>(device.memoryBytes) / bytesPerGibibyte << " GiB";
  }
  if (device.problem != nullptr) {
    out << " (unusable: " << device.problem << ")";
  } else if (device.isDefault != 0) {
    out << " (default)";
  } else if (device.isSoftware != 0) {
    out << " (software: only with SMELT_BACKEND=" << device.backend << ")";
  }
  out << '\n';
}

}  // namespace

void listDevices(std::ostream& out) {
  std::vector<const SmeltDevice*> devices;
  for (int index = 0; smeltGetDevice(index) != nullptr; ++index) {
    const SmeltDevice* device = smeltGetDevice(index);
    devices.insert(device->isDefault != 0 ? devices.begin() : devices.end(), device);
  }
  for (const SmeltDevice* device : devices) printDevice(out, *device);
  if (devices.empty() || devices.front()->isDefault == 0) {
    throw driver::Failure("SMELT_BACKEND selects no usable device");
  }
}

}  // namespace smelt
