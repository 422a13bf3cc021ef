#include "tools/driver/option_table.h"

#include <algorithm>
#include <filesystem>
#include <initializer_list>
#include <stdexcept>

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

#include "tools/driver/mpi.h"

namespace smelt::driver {
namespace {

using Action = decltype(Option::apply);
using Text = const std::string&;

void expectOneOf(Text value, std::initializer_list<std::string_view> choices) {
  if (std::ranges::find(choices, value) != choices.end()) return;
  std::string expected;
  for (const std::string_view choice : choices) {
    expected.append(expected.empty() ? "one of " : ", ").append(choice);
  }
  throw std::invalid_argument(expected);
}

template <class T>
Action set(T Options::* field, T value) {
  return [=](Options& options, Text) { options.*field = value; };
}

Action store(std::string Options::* field) {
  return [=](Options& options, Text value) { options.*field = value; };
}

/// Appends `prefix` and the value, as one word.
Action append(Words Options::* field, const char* prefix = "") {
  return [=](Options& options, Text value) { (options.*field).push_back(prefix + value); };
}

Action boolean(bool DeviceOptions::* field) {
  return [=](Options& options, Text value) {
    expectOneOf(value, {"true", "false"});
    options.device.options.*field = value == "true";
  };
}

Action input(Input::Kind kind) {
  return [=](Options& options, Text value) { options.inputs.push_back({kind, value, {}}); };
}

Action rules(bool whileCompiling, bool systemHeaders) {
  return [=](Options& options, Text) {
    if (!whileCompiling) options.goal = Goal::DependencyRules;
    options.rules.whileCompiling = whileCompiling;
    options.rules.systemHeaders = systemHeaders;
  };
}

/// Build files often name NVIDIA's toolkit, whose headers must not mix with ours.
Action includeFolder(const char* flag) {
  return [=](Options& options, Text folder) {
    std::error_code ignored;
    if (std::filesystem::exists(folder + "/crt/host_config.h", ignored)) return;
    options.compileFlags.push_back(flag + folder);
  };
}

void preInclude(Options& options, Text file) {
  options.compileFlags.insert(options.compileFlags.end(), {"-include", file});
}

void setLanguage(Options& options, Text name) {
  expectOneOf(name, {"cu", "c++", "c", "hip"});
  if (name == "hip") options.hip = true;
  options.language = Language::Cuda;
  if (name == "c++") options.language = Language::Cxx;
  if (name == "c") options.language = Language::C;
}

void setStandard(Options& options, Text name) {
  if (!llvm::Regex("^(c|gnu)\\+\\+[0-9][0-9a-z]$").match(name)) {
    throw std::invalid_argument("a version of C++, such as c++17");
  }
  // Smelt's headers need C++11, which takes nearly all older code.
  options.standard = name.ends_with("03") || name.ends_with("98") ? "gnu++11" : name;
}

void setOptimisation(Options& options, Text level) {
  if (!llvm::Regex("^([0-9]|s|z|g|fast)$").match(level)) {
    throw std::invalid_argument("0, 1, 2 or 3");
  }
  options.compileFlags.push_back("-O" + (level > "3" && level <= "9" ? "3" : level));
}

void checkArchitecture(Options& options, Text name) {
  if (!llvm::Regex("^((sm|compute|lto)_[0-9]+[a-z]?|native|all|all-major)$").match(name)) {
    throw std::invalid_argument("an architecture, such as sm_70");
  }
}

void useFastMath(Options& options, Text) {
  options.device.fastMath = true;
  options.device.options.preciseDivide = false;
  options.device.options.preciseSqrt = false;
}

void setStack(Options& options, Text number) {
  constexpr uint32_t maxBytes = 256 * 1024;
  uint32_t bytes = 0;
  if (llvm::StringRef(number).getAsInteger(10, bytes) || bytes == 0 || bytes > maxBytes) {
    throw std::invalid_argument("a number of bytes, up to 262144");
  }
  options.device.options.stackBytes = bytes;
}

void setFp64(Options& options, Text mode) {
  expectOneOf(mode, {"exact", "fast", "float"});
  options.device.options.fp64 = Fp64Mode::Exact;
  if (mode == "fast") options.device.options.fp64 = Fp64Mode::Fast;
  if (mode == "float") options.device.options.fp64 = Fp64Mode::Float;
}

void setListing(Options& options, Text kind) {
  expectOneOf(kind, {"msl", "spirv", "llvm"});
  options.goal = Goal::Listing;
  options.listing = Listing::Msl;
  if (kind == "spirv") options.listing = Listing::SpirV;
  if (kind == "llvm") options.listing = Listing::Llvm;
}

/// A -c gives way to --emit, so that --emit can be added anywhere to a build's own command.
void makeObjects(Options& options, Text) {
  if (options.goal != Goal::Listing) options.goal = Goal::Objects;
}

void makeRelocatableObjects(Options& options, Text none) {
  makeObjects(options, none);
  options.device.relocatable = true;
}

void setRelocatable(Options& options, Text value) {
  expectOneOf(value, {"true", "false"});
  options.device.relocatable = value == "true";
}

void setDefaultStream(Options& options, Text kind) {
  expectOneOf(kind, {"legacy", "null", "per-thread"});
  if (kind == "per-thread") {
    options.compileFlags.emplace_back("-DCUDA_API_PER_THREAD_DEFAULT_STREAM");
  }
}

void setRuntime(Options& options, Text kind) {
  expectOneOf(kind, {"none", "shared", "static"});
  options.linksRuntime = kind != "none";
}

void makeWarningsErrors(Options& options, Text kind) {
  if (kind == "all-warnings") {
    options.compileFlags.emplace_back("-Werror");
  } else if (!llvm::Regex("^[a-z][a-z0-9+=-]*$").match(kind)) {
    throw std::invalid_argument("a kind of warning, such as all-warnings");
  } else {
    // Clang passes over the kinds that only nvcc has.
    options.compileFlags.push_back("-Werror=" + kind);
  }
}

void setMachine(Options& options, Text value) {
  if (value == "32") throw std::invalid_argument("64; Smelt has no 32-bit mode");
  // The one-letter name also catches the host compiler's -march and its kin.
  if (value != "64") options.hostFlags.push_back("-m" + value);
}

void addHostFlag(Options& options, Text flag) {
  if (flag.starts_with("-Wl,")) {
    options.inputs.push_back({Input::Kind::LinkerFlag, flag, {}});
  } else {
    options.hostFlags.push_back(flag);
  }
}

void addLinkerFlag(Options& options, Text flag) {
  options.inputs.push_back({Input::Kind::LinkerFlag, "-Xlinker", {}});
  options.inputs.push_back({Input::Kind::LinkerFlag, flag, {}});
}

auto makeModules(const char* suffix) {
  return [suffix](Options& options, Text) {
    options.goal = Goal::Modules;
    options.moduleSuffix = suffix;
  };
}

std::vector<Option> makeTable() {
  using enum Takes;
  const auto goal = [](Goal value) { return set(&Options::goal, value); };
  const auto compileFlag = [](const char* flag) { return append(&Options::compileFlags, flag); };
  const auto cudaFlag = [](const char* flag) { return append(&Options::cudaFlags, flag); };
  return {
      {"output-file", "o", Value, store(&Options::output), "Name the output"},
      {"output-directory", "odir", Value, store(&Options::outputFolder), "Put it in this folder"},
      {"link", "link", Nothing, goal(Goal::Program), ""},
      {"compile", "c", Nothing, makeObjects, "Make an object file of each source"},
      {"relocatable-device-code", "rdc", Value, setRelocatable, "Let device code span files"},
      {"device-c", "dc", Nothing, makeRelocatableObjects, "The same as -c -rdc=true"},
      {"device-w", "dw", Nothing, makeObjects, ""},
      {"device-link", "dlink", Nothing, goal(Goal::DeviceLink), "Join such objects' device code"},
      {"lib", "lib", Nothing, goal(Goal::Archive), "Make a static library"},
      {"shared", "shared", Nothing, set(&Options::shared, true), "Make a shared library"},
      {"preprocess", "E", Nothing, goal(Goal::Preprocessed), "Print the preprocessed source"},
      {"ptx", "ptx", Nothing, makeModules(".ptx"), "Make a module for the driver API"},
      {"cubin", "cubin", Nothing, makeModules(".cubin"), ""},
      {"fatbin", "fatbin", Nothing, makeModules(".fatbin"), ""},
      {"emit", "", Value, setListing, "Print the kernels as msl, spirv or llvm"},
      {"run", "run", Nothing, set(&Options::run, true), "Run the program once it is built"},
      {"run-args", "run-args", List, append(&Options::runArguments), "Its arguments"},
      {"x", "x", Value, setLanguage, "Read every source as cu, hip, c++ or c"},
      {"hip", "", Nothing, set(&Options::hip, true), "Read .cu and .cpp files as HIP"},
      {"std", "std", Value, setStandard, "The version of C++; c++17 by default"},

      {"include-path", "I", List, includeFolder("-I"), "Look here for headers"},
      {"system-include", "isystem", List, includeFolder("-isystem"), "And for system headers"},
      {"pre-include", "include", List, preInclude, "Include this file first"},
      {"define-macro", "D", List, compileFlag("-D"), "Define a macro"},
      {"undefine-macro", "U", List, compileFlag("-U"), "Undefine a macro"},
      {"library-path", "L", List, append(&Options::libraryFolders), "Look here for libraries"},
      {"library", "l", List, input(Input::Kind::Library), "Link a library"},
      {"cudart", "cudart", Value, setRuntime, ""},
      {"archiver-binary", "arbin", Value, store(&Options::archiver), ""},

      {"generate-dependencies", "M", Nothing, rules(false, true), "Print rules for make"},
      {"generate-nonsystem-dependencies", "MM", Nothing, rules(false, false), ""},
      {"generate-dependencies-with-compile", "MD", Nothing, rules(true, true),
       "Write them while compiling"},
      {"generate-nonsystem-dependencies-with-compile", "MMD", Nothing, rules(true, false), ""},
      {"dependency-output", "MF", Value, [](Options& o, Text file) { o.rules.file = file; }, ""},
      {"dependency-target-name", "MT", Value, [](Options& o, Text to) { o.rules.target = to; }, ""},
      {"generate-dependency-targets", "MP", Nothing,
       [](Options& o, Text) { o.rules.emptyRuleForEachHeader = true; }, ""},

      {"optimize", "O", Value, setOptimisation, "Optimise host code; kernels always are"},
      {"debug", "g", Nothing, compileFlag("-g"), "Add debug information for host code"},
      {"profile", "pg", Nothing, append(&Options::hostFlags, "-pg"), ""},
      {"machine", "m", Value, setMachine, ""},
      {"compiler-bindir", "ccbin", Value, addWrapperFlags, "With mpicxx, build against MPI"},
      {"compiler-options", "Xcompiler", Flags, addHostFlag, "Flags for the host's compiler"},
      {"linker-options", "Xlinker", Flags, addLinkerFlag, "Flags for the linker"},
      {"disable-warnings", "w", Nothing, compileFlag("-w"), "Show no warnings"},
      {"Werror", "Werror", List, makeWarningsErrors, "With all-warnings, fail on any warning"},
      {"ftemplate-depth", "ftemplate-depth", Value, compileFlag("-ftemplate-depth="), ""},
      {"ftemplate-backtrace-limit", "ftemplate-backtrace-limit", Value,
       compileFlag("-ftemplate-backtrace-limit="), ""},
      {"no-exceptions", "noeh", Nothing, compileFlag("-fno-exceptions"), ""},

      {"gpu-architecture", "arch", Value, checkArchitecture, "Any; __CUDA_ARCH__ is always 700"},
      {"gpu-code", "code", List, checkArchitecture, ""},
      {"use_fast_math", "use_fast_math", Nothing, useFastMath, "Trade accuracy for speed"},
      {"fmad", "fmad", Value, boolean(&DeviceOptions::fuseMultiplyAdd), "Fuse multiply and add"},
      {"prec-div", "prec-div", Value, boolean(&DeviceOptions::preciseDivide), "Divide exactly"},
      {"prec-sqrt", "prec-sqrt", Value, boolean(&DeviceOptions::preciseSqrt), "Take roots exactly"},
      {"default-stream", "default-stream", Value, setDefaultStream, "legacy or per-thread"},
      {"device-debug", "G", Nothing, cudaFlag("-D__CUDACC_DEBUG__"), ""},
      {"extended-lambda", "extended-lambda", Nothing, cudaFlag("-D__CUDACC_EXTENDED_LAMBDA__"), ""},
      {"expt-extended-lambda", "expt-extended-lambda", Nothing,
       cudaFlag("-D__CUDACC_EXTENDED_LAMBDA__"), ""},
      {"expt-relaxed-constexpr", "expt-relaxed-constexpr", Nothing,
       cudaFlag("-D__CUDACC_RELAXED_CONSTEXPR__"), ""},

      {"fp64", "", Value, setFp64, "Doubles on a GPU without them: exact, fast or float"},
      {"cpu", "", Value, [](Options& o, Text name) { o.device.options.cpu = name; },
       "The processor for the CPU backend, or native"},
      {"check", "", Nothing, [](Options& o, Text) { o.device.options.checks = true; },
       "Run kernels on the CPU, and report bad accesses, races and divergent barriers"},
      {"device-stack", "", Value, setStack, "Bytes of stack for each thread's recursive calls"},
      {"target", "", Value, append(&Options::hostFlags, "--target="), "The host's triple"},
      {"stdlib", "stdlib", Value, append(&Options::hostFlags, "-stdlib="), "libstdc++ or libc++"},

      {"keep", "keep", Nothing, set(&Options::keep, true), "Keep the device IR and the shaders"},
      {"save-temps", "save-temps", Nothing, set(&Options::keep, true), ""},
      {"keep-dir", "keep-dir", Value, store(&Options::keepFolder), "Keep them in this folder"},
      {"options-file", "optf", List, {}, "Read more options from this file"},
      {"verbose", "v", Nothing, set(&Options::verbose, true), "Show each step"},
      {"list-gpu-arch", "arch-ls", Nothing, goal(Goal::Architectures), ""},
      {"version", "V", Nothing, goal(Goal::Version), "Show the version"},
      {"help", "h", Nothing, goal(Goal::Help), "Show this list"},
  };
}

}  // namespace

std::span<const Option> optionTable() {
  static const std::vector<Option> table = makeTable();
  return table;
}

}  // namespace smelt::driver
