#include "runtime/core/modules.h"

#include <algorithm>
#include <cstring>

#include "runtime/checker/allocations.h"
#include "runtime/core/context.h"
#include "runtime/core/transfer.h"
#include "runtime/support/arithmetic.h"

namespace smelt::runtime {
namespace {

/// To move an odd number of bytes, a backend may first have to build a kernel.
uint64_t wholeWords(uint64_t bytes) { return roundUp(bytes, sizeof(uint32_t)); }

void addAddress(std::vector<std::byte>& initial, uint64_t offset, const void* address) {
  uint64_t value = 0;
  initial.resize(std::max<size_t>(initial.size(), offset + sizeof value));
  std::memcpy(&value, &initial[offset], sizeof value);
  value += reinterpret_cast<uint64_t>(address);
  std::memcpy(&initial[offset], &value, sizeof value);
}

}  // namespace

std::shared_ptr<Function> Modules::function(const void* hostAddress) {
  const std::scoped_lock lock(mutex_);
  if (const auto known = functions_.find(hostAddress); known != functions_.end()) {
    return known->second.function;
  }
  const auto entry = Registry::instance().find(Registry::Kind::Kernel, hostAddress);
  require(hostAddress != nullptr, cudaErrorInvalidDeviceFunction);
  require(entry.has_value(), cudaErrorInvalidResourceHandle);
  const std::shared_ptr<const image::Image> image = entry->module->image();
  const auto kernel = std::ranges::find(image->kernels, entry->name, &image::Kernel::name);
  if (kernel == image->kernels.end()) {
    failLoudly(cudaErrorInvalidDeviceFunction,
               "kernel " + demangle(entry->name) + " was not compiled for the device");
  }
  auto function = std::make_shared<Function>(
      context_.device(), context_.info(), std::shared_ptr<const image::Kernel>(image, &*kernel),
      entry->module->cpuKernel(kernel - image->kernels.begin()),
      reinterpret_cast<uint64_t>(globalsOf(*entry->module)));
  functions_[hostAddress] = {entry->module, function};
  return function;
}

Modules::Variable Modules::variable(const void* hostAddress) {
  const auto entry = Registry::instance().find(Registry::Kind::Variable, hostAddress);
  require(entry.has_value(), cudaErrorInvalidSymbol);
  if (entry->managedBytes != 0)
    return {static_cast<std::byte*>(const_cast<void*>(hostAddress)), entry->managedBytes};
  const std::vector<image::Symbol>& symbols = entry->module->image()->globals.symbols;
  const auto symbol = std::ranges::find(symbols, entry->name, &image::Symbol::name);
  if (symbol == symbols.end()) {
    failLoudly(cudaErrorInvalidSymbol,
               "variable " + demangle(entry->name) + " was not compiled for the device");
  }
  const std::scoped_lock lock(mutex_);
  return {globalsOf(*entry->module) + symbol->offset, symbol->size};
}

void Modules::unload(const Module* module) {
  const std::scoped_lock lock(mutex_);
  const auto globals = globals_.extract(module);
  if (!globals) return;
  std::erase_if(functions_, [&](const auto& entry) { return entry.second.module == module; });
  context_.finish();  // The module's CPU code is about to be unmapped.
  context_.memory().release(globals.mapped(), AllocationKind::Variables);
}

std::byte* Modules::globalsOf(Module& module) {
  if (const auto known = globals_.find(&module); known != globals_.end()) return known->second;
  const image::Globals& globals = module.image()->globals;
  context_.memory().adoptManagedVariables();  // Says so if the device cannot have them.
  std::byte* pointer = nullptr;
  if (globals.size > 0) {
    pointer = static_cast<std::byte*>(
        context_.memory().allocateOnDevice(wholeWords(globals.size), AllocationKind::Variables));
    if (auto* checked = context_.memory().checked())
      checked->addVariables(pointer, *module.image());
    initialise(pointer, module);
  }
  return globals_[&module] = pointer;
}

void Modules::initialise(std::byte* pointer, Module& module) {
  const image::Globals& globals = module.image()->globals;
  std::vector<std::byte> initial = globals.initial;
  for (const uint64_t offset : globals.relocations) addAddress(initial, offset, pointer);
  const auto managed = Registry::instance().managedVariablesOf(&module);
  for (const image::Symbol& symbol : globals.symbols) {
    if (const auto found = managed.find(symbol.name); found != managed.end())
      addAddress(initial, symbol.offset, found->second);
  }
  initial.resize(wholeWords(initial.size()));
  // All later work follows in the queue, whichever stream it is in.
  Stream stream(cudaStreamNonBlocking, nullptr);
  Transfer transfer(context_, stream, Blocking::No);
  transfer.copy({pointer}, {initial.data()}, {initial.size()}, cudaMemcpyHostToDevice);
  transfer.fill({pointer + initial.size()}, 0, {wholeWords(globals.size) - initial.size()});
}

}  // namespace smelt::runtime
