#include "runtime/core/registry.h"

#include "runtime/support/failure.h"

namespace smelt::runtime {

std::shared_ptr<const image::Image> Module::image() {
  const std::scoped_lock lock(mutex_);
  if (image_) return image_;
  try {
    const auto* start = static_cast<const std::byte*>(record_.image);
    image_ = std::make_shared<image::Image>(image::decode({start, image::encodedSize(start)}));
  } catch (const image::FormatError& error) {
    failLoudly(cudaErrorInvalidKernelImage, std::string("cannot load kernels: ") + error.what());
  }
  return image_;
}

image::CpuKernel Module::cpuKernel(size_t index) const {
  return record_.cpuKernels ? record_.cpuKernels[index] : nullptr;
}

Registry& Registry::instance() {
  static auto* registry = new Registry;  // Never destroyed: modules leave during exit.
  return *registry;
}

Module* Registry::addModule(const image::ModuleRecord& record,
                            std::shared_ptr<const image::Image> decoded) {
  const std::scoped_lock lock(mutex_);
  return modules_.emplace_back(std::make_unique<Module>(record, std::move(decoded))).get();
}

void Registry::removeModule(const Module* module) {
  const std::scoped_lock lock(mutex_);
  for (Table* table : {&kernels_, &variables_}) {
    for (auto& [address, entries] : *table) {
      std::erase_if(entries, [&](const Entry& entry) { return entry.module == module; });
    }
  }
  std::erase_if(modules_, [&](const auto& owned) { return owned.get() == module; });
}

void Registry::add(Kind kind, const void* hostAddress, Entry entry) {
  const std::scoped_lock lock(mutex_);
  tableOf(kind)[hostAddress].push_back(std::move(entry));
}

std::optional<Registry::Entry> Registry::find(Kind kind, const void* hostAddress) {
  const std::scoped_lock lock(mutex_);
  const auto found = tableOf(kind).find(hostAddress);
  if (found == tableOf(kind).end() || found->second.empty()) return std::nullopt;
  return found->second.front();
}

const void* Registry::variableNamed(std::string_view name) {
  const std::scoped_lock lock(mutex_);
  const void* found = nullptr;
  for (const auto& [address, entries] : variables_) {
    if (entries.empty() || demangle(entries.front().name) != name) continue;
    if (found != nullptr) return nullptr;
    found = address;
  }
  return found;
}

std::map<std::string, const void*> Registry::managedVariablesOf(const Module* module) {
  const std::scoped_lock lock(mutex_);
  std::map<std::string, const void*> found;
  for (const auto& [address, entries] : variables_) {
    for (const Entry& entry : entries) {
      if (entry.module == module && entry.managedBytes != 0) found[entry.name] = address;
    }
  }
  return found;
}

}  // namespace smelt::runtime
