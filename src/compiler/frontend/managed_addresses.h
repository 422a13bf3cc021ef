#pragma once

namespace llvm {
class Module;
}  // namespace llvm

namespace smelt {

/// Clang loads the address of a __managed__ variable just before each use, even if that is a phi.
/// Moves those loads to where they are valid, and lets a kernel's be hoisted and shared.
void repairManagedAddresses(llvm::Module& module);

}  // namespace smelt
