// The calls that --check adds to a kernel, and the table that describes them to the runtime.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include "compiler/lower/context.h"
#include "image/check_abi.h"

namespace smelt::lower {

struct CheckerRequest {
  image::CheckSite site;
  std::string place;
  std::string objectName;
  /// Integers or pointers; null for 0.
  llvm::Value* address = nullptr;
  llvm::Value* origin = nullptr;
  llvm::Value* detail = nullptr;

  /// Fills in the object, if `start` is a local array or a variable.
  void describeObject(const llvm::Value& start);
};

llvm::CallInst* callChecker(llvm::IRBuilderBase& builder, const CheckerRequest& request);

/// Keeps a site with a call, through whatever copies LLVM makes of it.
void attachSite(llvm::CallInst& call, const CheckerRequest& request);
std::optional<image::CheckSite> siteOf(const llvm::Value& value);

/// For CheckSite::place: the user's lines that lead to `where`.
std::string checkedPlace(const llvm::Instruction& where, const Context& context);

/// The pointer that a checked one stands for. Any other value is returned as it is.
const llvm::Value* uncheckedPointer(const llvm::Value* value);

/// Gives each of the kernel's calls its site, and returns the table for Code::bytes.
std::vector<std::byte> tabulateSites(llvm::Function& kernel);

}  // namespace smelt::lower
