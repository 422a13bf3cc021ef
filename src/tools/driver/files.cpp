#include "tools/driver/files.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/raw_ostream.h>

#include "tools/driver/failure.h"

namespace smelt::driver {
namespace {

namespace fs = llvm::sys::fs;

void checkWrite(std::error_code error, const Path& path) {
  if (error) throw Failure("cannot write '" + path.string() + "': " + error.message());
}

/// Whether renaming a file onto `path` would destroy it instead of writing to it.
bool isStream(const Path& path) {
  std::error_code ignored;
  const bool isDevice =
      path.string().starts_with("/dev/") && std::filesystem::is_symlink(path, ignored);
  return path == "-" || isDevice || std::filesystem::is_other(path, ignored);
}

std::error_code writeAndCheck(llvm::raw_fd_ostream& out, std::string_view text) {
  out << text;
  out.flush();
  const std::error_code error = out.error();
  out.clear_error();
  return error;
}

void writeWithMode(const Path& path, std::string_view text, unsigned mode) {
  if (isStream(path)) {
    std::error_code error;
    llvm::raw_fd_ostream out(path.string(), error);
    checkWrite(error ? error : writeAndCheck(out, text), path);
    return;
  }
  auto file = fs::TempFile::create(path.string() + ".%%%%%%", mode);
  if (!file) checkWrite(llvm::errorToErrorCode(file.takeError()), path);
  llvm::raw_fd_ostream out(file->FD, /*shouldClose=*/false);
  if (const std::error_code error = writeAndCheck(out, text)) {
    llvm::consumeError(file->discard());
    checkWrite(error, path);
  }
  checkWrite(llvm::errorToErrorCode(file->keep(path.string())), path);
}

}  // namespace

ScratchFolder::ScratchFolder() {
  llvm::SmallString<128> root;
  if (const std::error_code error = fs::createUniqueDirectory("smelt", root)) {
    throw Failure("cannot make a temporary folder: " + error.message());
  }
  root_ = root.str().str();
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(root_, ignored);
}

Path ScratchFolder::newFile(const Path& name) {
  const Path folder = root_ / std::to_string(used_++);
  checkWrite(fs::create_directory(folder.string()), folder);
  return folder / name.filename();
}

std::string readFile(const Path& path) {
  const auto buffer = llvm::MemoryBuffer::getFile(path.string());
  if (!buffer) throw Failure("cannot read '" + path.string() + "': " + buffer.getError().message());
  return (*buffer)->getBuffer().str();
}

void writeFile(const Path& path, std::string_view text) {
  writeWithMode(path, text, fs::all_read | fs::all_write);
}

void install(const Path& from, const Path& to) {
  if (!isStream(to) && !fs::rename(from.string(), to.string())) return;
  // The scratch folder is often on another file system.
  writeWithMode(to, readFile(from),
                static_cast<unsigned>(std::filesystem::status(from).permissions()));
}

}  // namespace smelt::driver
