#include "tools/driver/mpi.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Regex.h>

#include "tools/driver/failure.h"
#include "tools/driver/trial.h"

namespace smelt::driver {
namespace {

bool isMpiWrapper(const Path& compiler) {
  return llvm::Regex(R"(^mpi(cc|CC|cxx|c\+\+)([.-].*)?$)").match(compiler.filename().string());
}

Words askWrapper(const std::string& wrapper, const std::string& question) {
  const Trial trial = tryCommand({wrapper, "--showme:" + question});
  if (!trial.fault.empty()) {
    throw Failure("-ccbin names '" + wrapper + "', which " + trial.fault +
                  " when asked for its flags; is Open MPI installed?");
  }
  return splitAsShell(trial.output);
}

bool namesMpi(const std::string& word) {
  return word == "-lmpi" ||
         llvm::Regex(R"((^|/|^-l:)libmpi(\.[0-9]+)*\.(so|dylib)(\.[0-9]+)*$)").match(word);
}

}  // namespace

void addWrapperFlags(Options& options, const std::string& compiler) {
  if (!isMpiWrapper(compiler)) return;
  llvm::append_range(options.compileFlags, askWrapper(compiler, "compile"));
  for (const std::string& flag : askWrapper(compiler, "link")) {
    options.inputs.push_back({Input::Kind::LinkerFlag, flag, {}});
  }
}

void announceGpuAwareMpi(Options& options, const Toolkit& toolkit) {
  const auto isMpi = [](const Input& input) {
    return namesMpi(input.kind == Input::Kind::Library ? "-l" + input.text : input.text);
  };
  if (llvm::none_of(options.inputs, isMpi)) return;
  const Path folder = toolkit.includeFolder / "smelt" / "mpi";
  options.compileFlags.insert(options.compileFlags.begin(), "-I" + folder.string());
}

bool interposeOnMpi(Words& command, const Toolkit& toolkit) {
  const auto mpi = llvm::find_if(command, namesMpi);
  if (mpi == command.end()) return false;
  for (const char* name : {"libsmelt_mpi.so", "libsmelt_mpi.dylib"}) {
    const Path library = toolkit.libraryFolder / name;
    std::error_code ignored;
    if (!std::filesystem::exists(library, ignored)) continue;
    command.insert(mpi, library);
    return true;
  }
  throw Failure("this program uses MPI, but Smelt was built without it; run ./dev build");
}

}  // namespace smelt::driver
