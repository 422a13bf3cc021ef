// Turns MSL into LLVM IR with Clang, whose C++ for OpenCL is the nearest dialect.
#pragma once

#include <memory>
#include <string>

#include <llvm/IR/Module.h>

#include "shader/compiler/signature.h"

namespace standin::shader::compiler {

struct Translation {
  // Not optimised, with its blocks in the order of the source. Null after an error.
  std::unique_ptr<llvm::Module> module;
  Signatures signatures;
};

// Prints its diagnostics on standard error.
Translation translate(const std::string& source, const llvm::DataLayout& layout,
                      llvm::LLVMContext& context);

}  // namespace standin::shader::compiler
