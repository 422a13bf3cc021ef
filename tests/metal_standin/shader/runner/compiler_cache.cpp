#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>

#include "shader/runner/code.h"

namespace standin::shader {
namespace {

namespace fs = std::filesystem;

std::string contentsOf(const fs::path& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

std::string hashOf(const std::string& text) {
  return std::to_string(std::hash<std::string>()(text)) + "-" + std::to_string(text.size());
}

// Each version of the compiler and its headers has a folder.
fs::path cacheFolder() {
  std::error_code ignored;
  std::string version = contentsOf(STANDIN_COMPILER);
  for (const fs::path& header :
       std::set<fs::path>(fs::recursive_directory_iterator(STANDIN_INCLUDE_FOLDER, ignored), {})) {
    if (fs::is_regular_file(header)) version += contentsOf(header);
  }
  const char* chosen = std::getenv("SMELT_STANDIN_CACHE");
  return fs::absolute(chosen != nullptr ? chosen : STANDIN_CACHE_FOLDER) / hashOf(version);
}

// Leaves its diagnostics in `log`.
void runCompiler(std::string source, std::string output, std::string option, std::string mode,
                 const fs::path& log) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, log.c_str(), O_WRONLY | O_CREAT, 0600);
  std::string program = STANDIN_COMPILER;
  char* arguments[] = {program.data(), source.data(), output.data(),
                       option.data(),  mode.data(),   nullptr};
  pid_t child = 0;
  int status = 0;
  if (posix_spawn(&child, program.c_str(), &actions, nullptr, arguments, environ) != 0) {
    std::ofstream(log) << "cannot run " << program;
  } else {
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
    if (WIFSIGNALED(status)) std::ofstream(log, std::ios::app) << program << " crashed";
  }
  posix_spawn_file_actions_destroy(&actions);
}

CompiledFile compileOnce(const std::string& source, const std::string& option,
                         const std::string& mode) {
  static const fs::path& folder = *new fs::path(cacheFolder());
  const fs::path path = folder / hashOf(source + option + mode);
  std::error_code error;
  if (fs::exists(path, error)) return {.path = path};

  fs::create_directories(folder, error);
  std::string name = folder / "XXXXXX";
  if (mkdtemp(name.data()) == nullptr) return {.diagnostics = "cannot write in " + folder.string()};
  const fs::path work = name;
  std::ofstream(work / "source") << source;
  runCompiler(work / "source", work / "output", option, mode, work / "log");
  // Other processes see the whole file or none of it.
  fs::rename(work / "output", path, error);
  CompiledFile result{error ? "" : path, contentsOf(work / "log")};
  fs::remove_all(work, error);
  return result;
}

}  // namespace

CompiledFile compileToSharedObject(const Source& source, const std::string& mode) {
  const CompiledFile header = compileOnce(source.prelude, "--precompile", "");
  return header.path.empty() ? header : compileOnce(source.text, header.path, mode);
}

}  // namespace standin::shader
