#include "compiler/frontend/clang_arguments.h"

#include <initializer_list>

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/FileSystem.h>

#include "compiler/frontend/cast_alignment.h"
#include "image/launch_abi.h"

namespace smelt {
namespace {

using Arguments = std::vector<std::string>;

void add(Arguments& arguments, std::initializer_list<std::string> more) {
  arguments.insert(arguments.end(), more);
}

bool startsWithAny(llvm::StringRef flag, std::initializer_list<llvm::StringRef> prefixes) {
  return llvm::any_of(prefixes, [&](llvm::StringRef prefix) { return flag.starts_with(prefix); });
}

/// Whether a flag only tunes, instruments or asks for more warnings about the host's code.
bool isForHostOnly(llvm::StringRef flag) {
  if (flag.starts_with("-W")) return flag != "-Werror" && !startsWithAny(flag, {"-Wno-", "-Wp,"});
  return startsWithAny(flag, {"-O",
                              "-g",
                              "-pg",
                              "-pedantic",
                              "--coverage",
                              "-fprofile",
                              "-ftest-coverage",
                              "-fcoverage",
                              "-fsanitize",
                              "-finstrument",
                              "-ftrapv",
                              "-fstack-",
                              "-fcf-protection",
                              "-fopenmp",
                              "-fvisibility",
                              "-ffp-",
                              "-frounding-math",
                              "-ftrapping-math",
                              "-fdenormal-fp-math",
                              "-fcx-",
                              "-fno-inline",
                              "-fno-builtin",
                              "-fno-unroll-loops",
                              "-mfpmath",
                              "-mcmodel"});
}

/// What nvcc and GCC let pass, with a warning at most, and Clang by default does not.
void addLeniency(Arguments& arguments, Language language) {
  add(arguments,
      {"-Qunused-arguments", "-Wno-unknown-warning-option", "-Wno-ignored-optimization-argument",
       "-Wno-pass-failed", "-Wno-deprecated-ofast"});
  if (language == Language::C) {
    add(arguments,
        {"-Wno-error=implicit-function-declaration", "-Wno-error=implicit-int",
         "-Wno-error=int-conversion", "-Wno-error=incompatible-pointer-types",
         "-Wno-error=incompatible-function-pointer-types", "-Wno-error=return-mismatch"});
    return;
  }
  add(arguments, {"-Wno-error=c++11-narrowing", "-Wno-error=reserved-user-defined-literal",
                  "-Wno-error=invalid-constexpr", "-Wno-error=non-pod-varargs", "-Wno-register",
                  "-Wno-deprecated-register", "-Wno-missing-template-arg-list-after-template-kw",
                  "-Wno-vla-cxx-extension",
                  // Old code names no standard, and now gets C++17.
                  "-Wno-dynamic-exception-spec", "-Wno-increment-bool", "-Wno-static-float-init",
                  // A function that forgets to return a value still returns.
                  "-fno-strict-return"});
}

void addCuda(Arguments& arguments, const CompileJob& job) {
  add(arguments, {"-nocudainc", "-nocudalib", "--cuda-gpu-arch=sm_70", "--cuda-feature=+ptx80",
                  // An installed NVIDIA toolkit must not change the result.
                  "--cuda-path=/dev/null", "-Xclang", "-target-sdk-version=12.2",
                  "-fno-strict-aliasing", "-Wno-unknown-cuda-version", "-D__CUDACC__",
                  "-D__CUDA_ARCH_LIST__=700", "-include", "smelt/prelude.h"});
  arguments.push_back("-D__SMELT_WINDOW_BLOCKS=" + std::to_string(image::windowBlocks));
  if (job.device.fastMath) add(arguments, {"-D__SMELT_FAST_MATH__"});
}

const char* nameOf(Language language) {
  switch (language) {
    case Language::Cuda:
      return "cuda";
    case Language::Cxx:
      return "c++";
    case Language::C:
      return "c";
  }
  return "";
}

/// `flags` may override our defaults; `fixed` overrides them in turn.
Arguments commandLine(const CompileJob& job, const Arguments& flags, const Arguments& fixed) {
  Arguments arguments = {job.clang,
                         "-D__SMELT__",
                         "-D__NVCC__",
                         "-D__CUDACC_VER_MAJOR__=12",
                         "-D__CUDACC_VER_MINOR__=2",
                         "-D__CUDACC_VER_BUILD__=0"};
  addLeniency(arguments, job.language);
  if (job.language == Language::Cuda) addCuda(arguments, job);
  // Our headers replace parts of CCCL's, so they come first, even if a flag names its folder too.
  const std::string cccl = job.includeFolder + "/cccl";
  const std::string replacements = job.includeFolder + "/smelt/cccl";
  const auto namesCccl = [&](llvm::StringRef flag) {
    flag.consume_front("-isystem");
    return llvm::sys::fs::equivalent(flag, cccl);
  };
  if (llvm::any_of(flags, namesCccl)) add(arguments, {"-isystem", replacements});
  llvm::append_range(arguments, flags);
  llvm::append_range(arguments, fixed);
  add(arguments, {"-fno-lto", "-isystem", job.includeFolder, "-x", nameOf(job.language)});
  add(arguments, {"-isystem", replacements, "-isystem", cccl});
  arguments.push_back(job.source);
  return arguments;
}

}  // namespace

Arguments hostArguments(const CompileJob& job) {
  if (job.language != Language::Cuda) return commandLine(job, job.flags, {});
  // Code that checks a kernel's result often overflows an int, and counts on it to wrap as it
  // mostly does with GCC.
  Arguments flags = {"-fwrapv"};
  llvm::append_range(flags, job.flags);
  // Clang registers kernels only if it has a GPU binary. The image replaces this empty one later,
  // so that the host pass need not wait for the device's.
  return commandLine(
      job, flags,
      {"--cuda-host-only", "-Xclang", "-fcuda-include-gpubinary", "-Xclang", "/dev/null"});
}

Arguments deviceArguments(const CompileJob& job) {
  Arguments flags;
  for (const llvm::StringRef flag : job.flags) {
    if (!isForHostOnly(flag)) flags.emplace_back(flag);
    // This pass reads the host's code too. From version 5.0 on, omp.h needs OpenMP's pragmas.
    if (flag == "-fopenmp" || flag.starts_with("-fopenmp=")) add(flags, {"-D_OPENMP=201511"});
  }
  // The nvcc dialect calls every __host__ __device__ function inline, even another file's.
  if (job.device.relocatable) add(flags, {"-Wno-undefined-inline"});
  if (job.device.options.checks) add(flags, {"-D", checksMacro});
  return commandLine(
      job, flags,
      {"--cuda-device-only", "-O3", "-fno-strict-aliasing", "-fno-fast-math", "-fno-math-errno",
       "-ffp-contract=fast-honor-pragmas", "-fno-discard-value-names", "-gline-tables-only",
       "-Xclang", "-debug-info-kind=line-tables-only",
       // Programs pass a shuffle a variable that only the source lane has set.
       "-Xclang", "-no-enable-noundef-analysis",
       // `new` gives null when the heap is full.
       "-fcheck-new"});
}

}  // namespace smelt
