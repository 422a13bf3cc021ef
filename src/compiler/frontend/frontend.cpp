#include "compiler/frontend/frontend.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Support/Path.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/frontend/clang_arguments.h"
#include "compiler/frontend/clang_pass.h"
#include "compiler/frontend/device_build.h"
#include "compiler/frontend/device_units.h"
#include "compiler/frontend/layout_check.h"
#include "compiler/frontend/registration.h"
#include "compiler/frontend/relocatable.h"
#include "image/check_abi.h"
#include "image/module_file.h"

namespace smelt {
namespace {

/// Tells the loader, in a program that a host compiler links, where the runtime is.
void nameToolkit(llvm::Module& host, llvm::StringRef root) {
  llvm::Constant* path =
      llvm::IRBuilder<>(host.getContext()).CreateGlobalString(root, "", /*AddressSpace=*/0, &host);
  llvm::GlobalVariable* variable = host.getOrInsertGlobal("__smelt_toolkit", path->getType());
  variable->setInitializer(path);
  variable->setLinkage(llvm::GlobalValue::WeakAnyLinkage);
  variable->setVisibility(llvm::GlobalValue::HiddenVisibility);
}

void embedWithoutCpuCode(llvm::Module& host, const std::vector<std::byte>& image) {
  embedImage(host, image);
  llvm::GlobalVariable* table = host.getNamedGlobal(image::cpuKernelTableName);
  table->setInitializer(llvm::Constant::getNullValue(table->getValueType()));
  table->setLinkage(llvm::GlobalValue::InternalLinkage);
}

/// The passes over one file: the host's, and for CUDA the device's.
class Compilation {
 public:
  Compilation(const CompileJob& job, llvm::raw_ostream& messages)
      : job_(job), messages_(messages), host_(hostArguments(job), job.files) {
    if (job.language == Language::Cuda) device_.emplace(deviceArguments(job), job.files);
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
    if (!program->cpuCode && program->image != image::Image()) {
      embedWithoutCpuCode(host_.module(), image::encode(program->image));
    }
    return program->cpuCode ? compileWithKernels(*program, object) : compileHostAlone(object);
  }

  bool lendKernels(llvm::function_ref<void(const DeviceProgram&)> use) {
    const std::optional<DeviceProgram> program = device_ ? buildKernels(*device_) : DeviceProgram();
    if (program) use(*program);
    return program.has_value();
  }

  /// The host's source is writeLinkSource's.
  bool compileLink(llvm::Module& linked, llvm::raw_pwrite_stream& object) {
    if (!host_.parse()) return false;
    auto program = lower(linked, /*hasKernels=*/true);
    if (program) return compileWithKernels(*program, object);
    const std::string text = llvm::toString(program.takeError());
    messages_ << text +
                     (lacksDeviceDefinition(text) ? ", nor in another compiled with -rdc\n" : "\n");
    return false;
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
  bool compileHostAlone(llvm::raw_pwrite_stream& object) {
    return host_.optimise() && host_.emitObject(object, /*holdsKernels=*/false);
  }

  /// Parses both sides. The program is empty if the file has no kernel and no device variable, or
  /// if they must wait for the device link.
  std::optional<DeviceProgram> buildKernels(ClangPass& device) {
    const bool relocatable = job_.device.relocatable;
    if (!relocatable) {
      host_.defineExternVariables();
      device.defineExternVariables();
    }
    if (!inParallel([&] { return host_.parse(); }, [&] { return device.parse(relocatable); })) {
      return {};
    }
    flushDiagnostics();
    if (!succeeds(keepDeviceIr(job_, device.module()))) return {};
    if (!job_.device.options.metalOnly) {
      nameToolkit(host_.module(), llvm::sys::path::parent_path(job_.includeFolder));
    }

    const std::vector<Registration> registrations = findRegistrations(host_.module());
    checkLayouts(host_, device, registrations);
    if (host_.failed()) return {};
    const bool hasKernels = !registrations.empty();
    auto program = relocatable ? lowerUnit(device, hasKernels) : lower(device.module(), hasKernels);
    if (!succeeds(program.takeError()) || device.failed()) return {};
    reportWarnings(job_, program->warnings, messages_);
    return std::move(*program);
  }

  llvm::Expected<DeviceProgram> lower(llvm::Module& module, bool hasKernels) {
    if (!hasKernels) return DeviceProgram();
    return buildDeviceProgram(job_, module, host_.module().getTargetTriple());
  }

  llvm::Expected<DeviceProgram> lowerUnit(ClangPass& device, bool hasKernels) {
    const std::string id = makeRelocatable(host_, device);
    const std::unique_ptr<llvm::Module> unit = llvm::CloneModule(device.module());
    auto program = lower(device.module(), hasKernels);
    const bool isFinished = static_cast<bool>(program);
    if (llvm::Error error = forgiveMissingDefinition(program.takeError())) return error;
    embedUnit(host_.module(), *unit, id, job_.device.options, isFinished);
    if (isFinished) return std::move(*program);
    embedWithoutCpuCode(host_.module(), {});
    return DeviceProgram();
  }

  bool compileWithKernels(DeviceProgram& program, llvm::raw_pwrite_stream& object) {
    embedImage(host_.module(), image::encode(program.image));
    if (image::isChecked(program.image)) markChecked(host_.module());
    // The kernels join afterwards: they are optimised already, and the host's flags for
    // optimisation and instrumentation are not meant for them.
    return host_.optimise() && succeeds(linkCpuCode(host_.module(), *program.cpuCode)) &&
           host_.emitObject(object, /*holdsKernels=*/true);
  }

  bool succeeds(llvm::Error error) {
    if (!error) return true;
    flushDiagnostics();
    reportError(job_, std::move(error), messages_);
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

bool lacksDeviceDefinition(const std::string& text) {
  return text.ends_with("is not defined in this file") ||
         text.ends_with("that this file does not define");
}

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

bool linkDeviceUnits(CompileJob job, const DeviceUnits& units, llvm::raw_pwrite_stream& object,
                     llvm::raw_ostream& messages) {
  llvm::LLVMContext context;
  auto linked = units.link(context);
  if (linked && !linked->module) return true;
  llvm::Error error = linked ? writeLinkSource(job.source, linked->ids) : linked.takeError();
  if (error) {
    messages << "error: cannot link device code: " + llvm::toString(std::move(error)) + "\n";
    return false;
  }
  linked->options.deviceLibrary = job.device.options.deviceLibrary;
  job.device.options = linked->options;
  Compilation compilation(job, messages);
  return compilation.finish(compilation.compileLink(*linked->module, object)).has_value();
}

std::optional<Dependencies> preprocess(const CompileJob& job, llvm::raw_ostream& text,
                                       llvm::raw_ostream& messages) {
  Compilation compilation(job, messages);
  return compilation.finish(compilation.preprocess(text));
}

}  // namespace smelt
