// Takes the device pass's module through the compiler, and keeps what --keep asks for.
#pragma once

#include "compiler/device_compiler.h"
#include "compiler/frontend/frontend.h"

namespace smelt {

/// Writes PREFIX.device.ll, if the job keeps its intermediate files.
llvm::Error keepDeviceIr(const CompileJob& job, const llvm::Module& module);

/// compileDevice with the job's options. Writes PREFIX.KERNEL.FORM.spv and .metal, if the job
/// keeps them.
llvm::Expected<DeviceProgram> buildDeviceProgram(const CompileJob& job, llvm::Module& module,
                                                 const llvm::Triple& hostTriple);

/// Drops an error of lowering that another file's definition may cure.
llvm::Error forgiveMissingDefinition(llvm::Error error);

/// -Werror spares these: nvcc does not give them, and a project that it builds must build here.
void reportWarnings(const CompileJob& job, const std::vector<std::string>& warnings,
                    llvm::raw_ostream& messages);

void reportError(const CompileJob& job, llvm::Error error, llvm::raw_ostream& messages);

}  // namespace smelt
