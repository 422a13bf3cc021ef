// nvcc reads `<< <` and `>> >` as a launch's brackets, and Visual Studio's formatter writes them.
#pragma once

#include <llvm/Support/VirtualFileSystem.h>

namespace smelt {

/// A view of `files` in which a launch's brackets are joined. No other token changes its place.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> joinLaunchBrackets(
    llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files);

}  // namespace smelt
