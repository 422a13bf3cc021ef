#include "runtime/core/device_choice.h"

#include <algorithm>
#include <map>
#include <mutex>

#include "runtime/checker/checker.h"
#include "runtime/support/failure.h"
#include "runtime/support/settings.h"

namespace smelt::runtime {
namespace {

const Backend& backendNamed(const std::string& name) {
  std::string known;
  for (const Backend& backend : backends()) {
    if (name == backend.name) return backend;
    known.append(known.empty() ? "" : " or ").append(backend.name);
  }
  failLoudly(cudaErrorNoDevice, "SMELT_BACKEND is '" + name + "', but must be " + known);
}

const Backend& bestBackend() {
  for (const Backend& backend : backends()) {
    for (const auto& adapter : adaptersOf(backend)) {
      const DeviceInfo& info = adapter->info;
      if (info.isSoftware) continue;
      if (info.problem.empty()) return backend;
      warn("not using " + info.name + ": " + info.problem);
    }
  }
  failLoudly(cudaErrorNoDevice, "there is no usable device");
}

/// Empty if any will do.
std::string forcedBackend() {
  std::string name = setting("SMELT_BACKEND");
  if (!checker::isOn()) return name;
  if (!name.empty() && name != "cpu")
    warn("SMELT_BACKEND is '" + name + "', but a checked program runs on the CPU");
  return "cpu";
}

const Adapter& choose() {
  const std::string forced = forcedBackend();
  const Backend& backend = forced.empty() ? bestBackend() : backendNamed(forced);
  const Adapters& adapters = adaptersOf(backend);
  if (adapters.empty()) {
    failLoudly(cudaErrorNoDevice, "SMELT_BACKEND is '" + forced + "', which has no device here");
  }
  const Adapter& adapter =
      *adapters[numberSetting("SMELT_DEVICE", 0, adapters.size() - 1).value_or(0)];
  if (!adapter.info.problem.empty()) {
    failLoudly(cudaErrorNoDevice, "cannot use " + adapter.info.name + ": " + adapter.info.problem);
  }
  return adapter;
}

}  // namespace

const Adapters& adaptersOf(const Backend& backend) {
  struct Found {
    std::mutex mutex;
    std::map<const Backend*, Adapters> adapters;
  };
  static auto* found = new Found;  // Never destroyed: a driver may be unloaded before we are.
  const std::scoped_lock lock(found->mutex);
  if (!found->adapters.contains(&backend)) {
    Adapters adapters = backend.findAdapters();
    for (const auto& adapter : adapters) adapter->backend = backend.name;
    found->adapters[&backend] = std::move(adapters);
  }
  return found->adapters[&backend];
}

const Adapter& chosenAdapter() {
  static const Adapter& adapter = choose();
  return adapter;
}

}  // namespace smelt::runtime
