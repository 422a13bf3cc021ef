// Separate compilation. An object compiled with -rdc carries its device IR, a unit, beside any
// finished code. It registers that code through two hooks, which a device link may replace so that
// several objects share one module. An object that cannot be finished alone leaves them undefined.
#pragma once

#include <memory>
#include <set>
#include <string>
#include <vector>

#include <llvm/IR/Module.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/MemoryBufferRef.h>

#include "compiler/device_compiler.h"

namespace smelt {

/// A unit's hooks are named by these and its id. They stand for __cudaRegisterFatBinary and
/// __cudaUnregisterFatBinary; the names are what a user reads who has left out the device link.
inline constexpr llvm::StringLiteral loadHookPrefix = "__smelt_made_by_nvcc_dlink_load_";
inline constexpr llvm::StringLiteral unloadHookPrefix = "__smelt_made_by_nvcc_dlink_unload_";

/// The bitcode of `device`, to which this adds what a link must know.
std::string writeUnit(llvm::Module& device, const std::string& id, const DeviceOptions& options,
                      bool isFinished);

/// Puts `device` into the unoptimised `host` as a unit, and makes the hooks.
void embedUnit(llvm::Module& host, llvm::Module& device, const std::string& id,
               const DeviceOptions& options, bool isFinished);

/// Writes the C code that replaces the hooks of these units, with a record for embedImage to fill.
llvm::Error writeLinkSource(const std::string& path, const std::vector<std::string>& ids);

llvm::Error joinDeviceCode(llvm::Module& whole, std::unique_ptr<llvm::Module> part);

struct LinkedUnits {
  std::unique_ptr<llvm::Module> module;  ///< Null if no unit depends on another.
  std::vector<std::string> ids;
  DeviceOptions options;  ///< The strictest of the units'. The device library is not set.
};

class DeviceUnits {
 public:
  /// Takes the units of an object or a static library. Any other file is the host linker's affair.
  void read(const std::string& path);
  /// The same for such a file's contents. False unless they are a library, or an object with units.
  bool read(llvm::MemoryBufferRef bytes);
  /// Takes a result of writeUnit.
  void add(std::string bitcode) { bitcode_.push_back(std::move(bitcode)); }
  bool empty() const { return bitcode_.empty(); }
  const std::vector<std::string>& bitcode() const { return bitcode_; }

  /// Joins the units that depend on each other.
  llvm::Expected<LinkedUnits> link(llvm::LLVMContext& context) const;
  llvm::Expected<LinkedUnits> linkAll(llvm::LLVMContext& context) const;

 private:
  std::vector<std::string> bitcode_;
  std::set<std::string> linkedAlready_;
};

}  // namespace smelt
