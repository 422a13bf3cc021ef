// The modules, kernels and variables that the program has announced. It outlives every context.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "image/image.h"
#include "image/launch_abi.h"

namespace smelt::runtime {

/// The device code of one translation unit.
class Module {
 public:
  /// `decoded` may stand for the record's image.
  Module(const image::ModuleRecord& record, std::shared_ptr<const image::Image> decoded)
      : record_(record), image_(std::move(decoded)) {}

  /// Decoded on first use. Fails loudly if it cannot be.
  std::shared_ptr<const image::Image> image();
  image::CpuKernel cpuKernel(size_t index) const;

 private:
  const image::ModuleRecord record_;
  std::mutex mutex_;
  std::shared_ptr<const image::Image> image_;
};

class Registry {
 public:
  /// A kernel or a variable.
  struct Entry {
    Module* module = nullptr;
    std::string name;
    uint64_t managedBytes = 0;  ///< The size of a __managed__ variable; otherwise 0.
  };
  enum class Kind : uint8_t { Kernel, Variable };

  static Registry& instance();

  Module* addModule(const image::ModuleRecord& record,
                    std::shared_ptr<const image::Image> decoded = nullptr);
  void removeModule(const Module* module);
  /// Of several modules that share an address, as they do for a template, the first counts.
  void add(Kind kind, const void* hostAddress, Entry entry);
  std::optional<Entry> find(Kind kind, const void* hostAddress);
  /// Null unless exactly one variable has this name in the source.
  const void* variableNamed(std::string_view name);
  /// The address of each __managed__ variable of the module, by its name.
  std::map<std::string, const void*> managedVariablesOf(const Module* module);

 private:
  using Table = std::unordered_map<const void*, std::vector<Entry>>;

  Table& tableOf(Kind kind) { return kind == Kind::Kernel ? kernels_ : variables_; }

  std::mutex mutex_;
  std::vector<std::unique_ptr<Module>> modules_;
  Table kernels_;
  Table variables_;
};

}  // namespace smelt::runtime
