#include "compiler/frontend/device_build.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/raw_ostream.h>
#include <llvm/Support/xxhash.h>
#include <llvm/TargetParser/Host.h>

#include "compiler/source_error.h"

namespace smelt {
namespace {

bool isProcessorOf(const llvm::Target& target, const llvm::Triple& triple, const std::string& cpu) {
  std::unique_ptr<llvm::MCSubtargetInfo> info(target.createMCSubtargetInfo(triple, "", ""));
  if (!info->isCPUStringValid(cpu)) return false;
  // LLVM keeps the 32-bit x86 processors in the same list.
  info.reset(target.createMCSubtargetInfo(triple, cpu, ""));
  return !triple.isX86() || info->checkFeatures("+64bit");
}

llvm::Expected<std::string> resolveCpu(const std::string& name, const llvm::Triple& triple) {
  if (name.empty()) return name;
  const std::string cpu = name == "native" ? llvm::sys::getHostCPUName().str() : name;
  std::string problem;
  const llvm::Target* target = llvm::TargetRegistry::lookupTarget(triple, problem);
  if (target == nullptr) return llvm::createStringError(problem);
  if (isProcessorOf(*target, triple, cpu)) return cpu;
  return llvm::createStringError("--cpu: '" + cpu + "' is not a processor of " + triple.str());
}

/// Templates make mangled names longer than a file's name may be.
std::string fileNamePart(const std::string& kernel) {
  constexpr size_t longest = 120;
  if (kernel.size() <= longest) return kernel;
  return kernel.substr(0, longest) + "-" + llvm::utohexstr(llvm::xxh3_64bits(kernel));
}

llvm::Error keepShaders(const std::string& prefix, const image::Kernel& kernel) {
  for (size_t index = 0; index < kernel.forms.size(); ++index) {
    const image::Code& form = kernel.forms[index];
    if (form.format == image::CodeFormat::Cpu) continue;
    const char* suffix = form.format == image::CodeFormat::Msl ? ".metal" : ".spv";
    const std::string path =
        prefix + "." + fileNamePart(kernel.name) + "." + std::to_string(index) + suffix;
    llvm::Error error = llvm::writeToOutput(path, [&](llvm::raw_ostream& out) {
      out.write(reinterpret_cast<const char*>(form.bytes.data()), form.bytes.size());
      return llvm::Error::success();
    });
    if (error) return error;
  }
  return llvm::Error::success();
}

}  // namespace

llvm::Error keepDeviceIr(const CompileJob& job, const llvm::Module& module) {
  if (job.keepPrefix.empty()) return llvm::Error::success();
  return llvm::writeToOutput(job.keepPrefix + ".device.ll", [&](llvm::raw_ostream& out) {
    module.print(out, nullptr);
    return llvm::Error::success();
  });
}

llvm::Expected<DeviceProgram> buildDeviceProgram(const CompileJob& job, llvm::Module& module,
                                                 const llvm::Triple& hostTriple) {
  DeviceOptions options = job.device.options;
  auto cpu = resolveCpu(options.cpu, hostTriple);
  if (!cpu) return cpu.takeError();
  options.cpu = *cpu;
  options.hostTriple = hostTriple;
  auto program = compileDevice(module, options);
  if (!program || job.keepPrefix.empty()) return program;
  for (const image::Kernel& kernel : program->image.kernels) {
    if (llvm::Error error = keepShaders(job.keepPrefix, kernel)) return error;
  }
  return program;
}

llvm::Error forgiveMissingDefinition(llvm::Error error) {
  return llvm::handleErrors(std::move(error),
                            [](std::unique_ptr<SourceError> fault) -> llvm::Error {
                              if (lacksDeviceDefinition(fault->message()))
                                return llvm::Error::success();
                              return {std::move(fault)};
                            });
}

void reportWarnings(const CompileJob& job, const std::vector<std::string>& warnings,
                    llvm::raw_ostream& messages) {
  if (llvm::is_contained(job.flags, "-w")) return;
  for (const std::string& warning : warnings) messages << warning + "\n";
}

void reportError(const CompileJob& job, llvm::Error error, llvm::raw_ostream& messages) {
  llvm::handleAllErrors(
      std::move(error), [&](const SourceError& fault) { messages << fault.message() + "\n"; },
      [&](const llvm::ErrorInfoBase& fault) {
        messages << job.source + ": error: " + fault.message() + "\n";
      });
}

}  // namespace smelt
