// Notes every file that a pass reads, and every place where it looks for one in vain.
#pragma once

#include <clang/Frontend/Utils.h>
#include <llvm/Support/VirtualFileSystem.h>

#include "compiler/frontend/frontend.h"

namespace smelt {

class DependencyRecorder : public clang::DependencyCollector {
 public:
  /// A view of `files` that reports its misses here.
  llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> watch(
      llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files);

  const smelt::Dependencies& files() const { return files_; }

  bool sawDependency(llvm::StringRef path, bool fromModule, bool isSystem, bool isModuleFile,
                     bool isMissing) override;

 private:
  smelt::Dependencies files_;  // The base has a member named Dependencies.
};

}  // namespace smelt
