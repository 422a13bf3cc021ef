// nvcc reads `<< <` and `>> >` as a launch's brackets, and Visual Studio's formatter writes them.
// It also takes `%laneid` for `%%laneid` in an asm.
#pragma once

#include <llvm/Support/VirtualFileSystem.h>

namespace smelt {

/// A view of `files` in which a launch's brackets are joined, and such a `%` is a `$`. No other
/// token changes its place.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> respellForClang(
    llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files);

}  // namespace smelt
