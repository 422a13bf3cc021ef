// From one source file to one object file, with Clang running in this process.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Support/VirtualFileSystem.h>
#include <llvm/Support/raw_ostream.h>

#include "compiler/device_compiler.h"

namespace smelt {

class DeviceUnits;

enum class Language : uint8_t { Cuda, Cxx, C };

/// What affects device code alone.
struct DeviceFlags {
  DeviceOptions options;  ///< Its `cpu` may also be "native". The front end sets `hostTriple`.
  bool fastMath = false;
  bool relocatable = false;  ///< nvcc's -rdc
};

struct CompileJob {
  std::string source;
  Language language = Language::Cuda;
  std::string clang;  ///< Clang's executable. It is not run: its headers are found beside it.
  std::string includeFolder;
  /// Flags in Clang's spelling. The device pass gets those that decide what the source means.
  std::vector<std::string> flags;
  DeviceFlags device;
  std::string keepPrefix;  ///< If set, intermediate files are kept as PREFIX.SUFFIX.
  llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files = llvm::vfs::getRealFileSystem();
};

enum class FileUse : uint8_t {
  User,
  System,
  Absent,  ///< Looked for in vain: were it to appear, the result might change.
};

/// The files on which a result depends, by path.
using Dependencies = std::map<std::string, FileUse>;

/// Whether an error of lowering is one that another file's definition may cure.
bool lacksDeviceDefinition(const std::string& text);

/// Each of these writes its diagnostics to `messages`, and returns nothing after an error.
std::optional<Dependencies> compile(const CompileJob& job, llvm::raw_pwrite_stream& object,
                                    llvm::raw_ostream& messages);

/// Compiles the device code of a CUDA file alone, and lends the result to `use`.
std::optional<Dependencies> compileKernels(const CompileJob& job,
                                           llvm::function_ref<void(const DeviceProgram&)> use,
                                           llvm::raw_ostream& messages);

/// Makes the object of a device link, or writes nothing if none is needed. The job's source is the
/// path for a C file that this writes.
bool linkDeviceUnits(CompileJob job, const DeviceUnits& units, llvm::raw_pwrite_stream& object,
                     llvm::raw_ostream& messages);

/// For CUDA, `text` is what the device pass sees, as with nvcc.
std::optional<Dependencies> preprocess(const CompileJob& job, llvm::raw_ostream& text,
                                       llvm::raw_ostream& messages);

}  // namespace smelt
