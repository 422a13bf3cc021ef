#include "compiler/frontend/frontend.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/thread.h>

#include "compiler/frontend/clang_arguments.h"
#include "compiler/frontend/clang_pass.h"
#include "compiler/frontend/device_build.h"
#include "compiler/frontend/layout_check.h"
#include "compiler/frontend/registration.h"
#include "compiler/source_error.h"

namespace smelt {
namespace {

/// The passes over one file: the host's, and for CUDA the device's.
class Compilation {
 public:
  Compilation(const CompileJob& job, llvm::raw_ostream& messages)
      : job_(job), messages_(messages), host_(hostArguments(job)) {
    if (job.language == Language::Cuda) device_.emplace(deviceArguments(job));
  }

  bool preprocess(llvm::raw_ostream& text) {
    if (!device_) return host_.preprocess(text);
    llvm::raw_null_ostream unused;
    return inParallel([&] { return host_.preprocess(unused); },
                      [&] { return device_->preprocess(text); });
  }

  bool compile(llvm::raw_pwrite_stream& object) {
    if (!device_) return host_.parse() && compileHostAlone(object);
    std::optional<DeviceProgram> program = buildKernels(*device_);
    if (!program) return false;
    return program->cpuCode ? compileWithKernels(*program, object) : compileHostAlone(object);
  }

  bool lendKernels(llvm::function_ref<void(const DeviceProgram&)> use) {
    const std::optional<DeviceProgram> program = device_ ? buildKernels(*device_) : DeviceProgram();
    if (program) use(*program);
    return program.has_value();
  }

  std::optional<Dependencies> finish(bool succeeded) {
    flushDiagnostics();
    if (!succeeded) return std::nullopt;
    Dependencies files;
    host_.addDependenciesTo(files);
    if (device_) device_->addDependenciesTo(files);
    return files;
  }

 private:
  /// Reading the C++ library's headers is most of a small file's time, and both passes do it.
  static bool inParallel(llvm::function_ref<bool()> first, llvm::function_ref<bool()> second) {
    const std::optional<unsigned> stackBytes = 16U << 20;  // macOS's default is too small to parse.
    bool secondSucceeded = false;
    llvm::thread worker(stackBytes, [&] { secondSucceeded = second(); });
    const bool firstSucceeded = first();
    worker.join();
    return firstSucceeded && secondSucceeded;
  }

  bool compileHostAlone(llvm::raw_pwrite_stream& object) {
    return host_.optimise() && host_.emitObject(object, /*holdsKernels=*/false);
  }

  /// Parses both sides. The program is empty if the file has no kernel and no device variable.
  std::optional<DeviceProgram> buildKernels(ClangPass& device) {
    if (!inParallel([&] { return host_.parse(); }, [&] { return device.parse(); })) return {};
    flushDiagnostics();
    if (!succeeds(keepDeviceIr(job_, device.module()))) return {};

    const std::vector<Registration> registrations = findRegistrations(host_.module());
    if (registrations.empty()) return DeviceProgram();
    checkLayouts(host_, device, registrations);
    if (host_.failed()) return {};
    auto program = buildDeviceProgram(job_, device.module(), host_.module().getTargetTriple());
    if (!succeeds(program.takeError()) || device.failed()) return {};
    warn(program->warnings);
    return std::move(*program);
  }

  bool compileWithKernels(DeviceProgram& program, llvm::raw_pwrite_stream& object) {
    embedImage(host_.module(), image::encode(program.image));
    // The kernels join afterwards: they are optimised already, and the host's flags for
    // optimisation and instrumentation are not meant for them.
    return host_.optimise() && succeeds(linkCpuCode(host_.module(), *program.cpuCode)) &&
           host_.emitObject(object, /*holdsKernels=*/true);
  }

  /// -Werror spares these: nvcc does not give them, and a project that it builds must build here.
  void warn(const std::vector<std::string>& warnings) {
    if (llvm::is_contained(job_.flags, "-w")) return;
    for (const std::string& warning : warnings) messages_ << warning + "\n";
  }

  bool succeeds(llvm::Error error) {
    if (!error) return true;
    flushDiagnostics();
    llvm::handleAllErrors(
        std::move(error), [&](const SourceError& fault) { messages_ << fault.message() + "\n"; },
        [&](const llvm::ErrorInfoBase& fault) {
          messages_ << job_.source + ": error: " + fault.message() + "\n";
        });
    return false;
  }

  void flushDiagnostics() {
    host_.flushDiagnostics(messages_, shown_);
    if (device_) device_->flushDiagnostics(messages_, shown_);
  }

  const CompileJob& job_;
  llvm::raw_ostream& messages_;
  std::set<std::string> shown_;
  ClangPass host_;
  std::optional<ClangPass> device_;
};

}  // namespace

std::optional<Dependencies> compile(const CompileJob& job, llvm::raw_pwrite_stream& object,
                                    llvm::raw_ostream& messages) {
  Compilation compilation(job, messages);
  return compilation.finish(compilation.compile(object));
}

std::optional<Dependencies> compileKernels(const CompileJob& job,
                                           llvm::function_ref<void(const DeviceProgram&)> use,
                                           llvm::raw_ostream& messages) {
  Compilation compilation(job, messages);
  return compilation.finish(compilation.lendKernels(use));
}

std::optional<Dependencies> preprocess(const CompileJob& job, llvm::raw_ostream& text,
                                       llvm::raw_ostream& messages) {
  Compilation compilation(job, messages);
  return compilation.finish(compilation.preprocess(text));
}

}  // namespace smelt
