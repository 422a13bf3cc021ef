#pragma once

#include <mutex>
#include <unordered_map>

#include "runtime/core/function.h"
#include "runtime/core/registry.h"

namespace smelt::runtime {

class Context;

/// The modules that one context has loaded, each on the first use of a kernel or variable.
class Modules {
 public:
  struct Variable {
    std::byte* devicePointer;
    uint64_t bytes;
  };

  explicit Modules(Context& context) : context_(context) {}

  // These throw if the program has registered no such address.
  std::shared_ptr<Function> function(const void* hostAddress);
  Variable variable(const void* hostAddress);
  void unload(const Module* module);

 private:
  struct LoadedFunction {
    const Module* module;
    std::shared_ptr<Function> function;
  };

  std::byte* globalsOf(Module& module);
  void initialise(std::byte* pointer, Module& module);

  Context& context_;
  std::mutex mutex_;
  std::unordered_map<const Module*, std::byte*> globals_;
  std::unordered_map<const void*, LoadedFunction> functions_;
};

}  // namespace smelt::runtime
