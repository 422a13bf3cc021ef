#include "tools/driver/link.h"

#include <llvm/ADT/STLExtras.h>

#include "tools/driver/host.h"
#include "tools/driver/mpi.h"

namespace smelt::driver {
namespace {

/// These link start-up code that flushes subnormals in the whole process, so in CPU kernels too.
bool flushesSubnormals(llvm::StringRef flag) {
  return llvm::is_contained({"-ffast-math", "-Ofast", "-funsafe-math-optimizations"}, flag);
}

/// Apple's linker pays no heed to the order of libraries, and warns of one that is named twice.
void addRuntime(Words& command, bool apple) {
  if (!apple || !llvm::is_contained(command, "-lsmelt")) command.emplace_back("-lsmelt");
}

void addLibrary(Words& command, const std::string& name, bool apple) {
  if (llvm::is_contained({"amdhip64", "cuda", "cudadevrt", "cudart", "cudart_static", "culibos",
                          "nvidia-ml", "nvToolsExt", "nvtx3interop"},
                         name)) {
    addRuntime(command, apple);
  } else if (name == "gomp") {
    // Clang's code needs LLVM's OpenMP library, which serves GCC's code as well.
    command.emplace_back("-fopenmp");
  } else if (!apple || !llvm::is_contained({"rt", "stdc++", "stdc++fs", "atomic"}, name)) {
    // A Mac has those within the libraries that every program gets.
    command.push_back("-l" + name);
  }
}

void addRunPath(Words& command, const std::string& folder) {
  command.insert(command.end(), {"-Xlinker", "-rpath", "-Xlinker", folder});
}

}  // namespace

Words linkCommand(const Options& options, const Toolkit& toolkit, const std::vector<Path>& objects,
                  const Path& output) {
  const bool apple = targetsApple(options);
  Words command = {toolkit.clang,
                   "-Qunused-arguments",
                   "-Wno-unknown-warning-option",
                   "-Wno-ignored-optimization-argument",
                   "-pthread",
                   "-o",
                   output};
  llvm::copy_if(options.hostFlags, std::back_inserter(command), std::not_fn(flushesSubnormals));
  if (options.shared) command.emplace_back("-shared");
  if (options.shared && apple) {
    command.insert(command.end(), {"-install_name", "@rpath" / output.filename()});
  }
  // DT_RUNPATH yields to LD_LIBRARY_PATH; DT_RPATH, which some linkers write by default, does not.
  if (!apple) command.emplace_back("-Wl,--enable-new-dtags");
  command.push_back("-L" + toolkit.libraryFolder.string());
  for (const std::string& folder : options.libraryFolders) command.push_back("-L" + folder);

  // As with nvcc, a library may be named before the files that need it.
  if (!apple) command.emplace_back("-Wl,--start-group");
  auto object = objects.begin();
  for (const Input& input : options.inputs) {
    if (input.kind == Input::Kind::Library) {
      addLibrary(command, input.text, apple);
    } else {
      command.push_back(input.language ? (object++)->string() : input.text);
    }
  }
  // AMD's runtime library holds hipRTC. Ours adds nothing to a program that does not call it.
  if (options.hip) command.emplace_back("-lnvrtc");
  if (!apple) command.emplace_back("-Wl,--end-group");
  interposeOnMpi(command, toolkit);
  if (options.linksRuntime) addRuntime(command, apple);
  // A program that is copied elsewhere finds the runtime that was copied beside it.
  addRunPath(command, apple ? "@loader_path" : "$ORIGIN");
  addRunPath(command, toolkit.libraryFolder);
  return command;
}

Words hostLinkCommand(const Words& arguments, const Toolkit& toolkit) {
  const Options host = withHostFlags({}, toolkit);
  Words command = {toolkit.clang, "-Qunused-arguments"};
  llvm::append_range(command, host.hostFlags);
  for (const std::string& folder : host.libraryFolders) command.push_back("-L" + folder);
  for (const std::string& word : arguments) {
    const bool isGomp = word == "-lgomp" || Path(word).filename() == "libgomp.so";
    command.push_back(isGomp ? "-fopenmp" : word);
  }
  if (interposeOnMpi(command, toolkit)) addRunPath(command, toolkit.libraryFolder);
  return command;
}

Words archiveCommand(const Options& options, const Toolkit& toolkit,
                     const std::vector<Path>& objects, const Path& output) {
  // Appending keeps members of equal name, and L takes an archive's members in its place.
  Words command = {toolkit.archiver, "qcsL", output};
  if (!options.archiver.empty()) command = {options.archiver, "qcs", output};
  command.insert(command.end(), objects.begin(), objects.end());
  for (const Input& input : options.inputs) {
    if (input.kind == Input::Kind::File && !input.language) command.push_back(input.text);
  }
  return command;
}

std::vector<Path> linkInputs(const Options& options) {
  std::vector<Path> files;
  for (const Input& input : options.inputs) {
    if (input.kind != Input::Kind::Library) {
      // A linker flag may be a file's name.
      if (!input.language && !input.text.starts_with('-')) files.emplace_back(input.text);
      continue;
    }
    for (const Path folder : options.libraryFolders) {
      if (input.text.starts_with(':')) files.push_back(folder / input.text.substr(1));
      for (const char* suffix : {".a", ".so", ".dylib"}) {
        files.push_back(folder / ("lib" + input.text + suffix));
      }
    }
  }
  return files;
}

}  // namespace smelt::driver
