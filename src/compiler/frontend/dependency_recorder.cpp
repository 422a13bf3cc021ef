#include "compiler/frontend/dependency_recorder.h"

namespace smelt {
namespace {

class MissRecorder : public llvm::vfs::ProxyFileSystem {
 public:
  MissRecorder(llvm::IntrusiveRefCntPtr<FileSystem> files, Dependencies& record)
      : ProxyFileSystem(std::move(files)), record_(record) {}

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine& path) override {
    return note(path, ProxyFileSystem::status(path));
  }

  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(
      const llvm::Twine& path) override {
    return note(path, ProxyFileSystem::openFileForRead(path));
  }

 private:
  template <class Result>
  Result note(const llvm::Twine& path, Result result) {
    if (!result) record_.emplace(path.str(), FileUse::Absent);
    return result;
  }

  Dependencies& record_;
};

}  // namespace

llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> DependencyRecorder::watch(
    llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files) {
  return llvm::makeIntrusiveRefCnt<MissRecorder>(std::move(files), files_);
}

bool DependencyRecorder::sawDependency(llvm::StringRef path, bool fromModule, bool isSystem,
                                       bool isModuleFile, bool isMissing) {
  if (!isMissing && path != "<built-in>") {
    files_.emplace(path, isSystem ? FileUse::System : FileUse::User);
  }
  return false;
}

}  // namespace smelt
