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

// Both print their diagnostics on standard error. `prelude` is a file that precompile wrote, which
// then precedes the source, or "".
bool precompile(const std::string& source, const std::string& output,
                const llvm::DataLayout& layout);
Translation translate(const std::string& source, const std::string& prelude,
                      const llvm::DataLayout& layout, llvm::LLVMContext& context);

}  // namespace standin::shader::compiler
