#include "compiler/frontend/parsed_source.h"

#include "compiler/frontend/clang_arguments.h"
#include "compiler/frontend/device_build.h"
#include "compiler/frontend/device_units.h"
#include "compiler/frontend/layout_check.h"
#include "compiler/frontend/relocatable.h"
#include "compiler/lower/context.h"

namespace smelt {
namespace {

std::vector<std::string> keepingText(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin() + 1,
                   {"-fparse-all-comments", "-Xclang", "-detailed-preprocessing-record"});
  return arguments;
}

/// With `onlyKernel`, the others are left out.
llvm::Expected<DeviceProgram> linkAndLower(const std::vector<ParsedSource*>& sources,
                                           llvm::LLVMContext& context,
                                           llvm::StringRef onlyKernel = {}) {
  std::unique_ptr<llvm::Module> whole;
  for (ParsedSource* source : sources) {
    auto part = copyInto(context, source->device()->module());
    if (!part) return part.takeError();
    if (!whole) {
      whole = std::move(*part);
    } else if (llvm::Error error = joinDeviceCode(*whole, std::move(*part))) {
      return error;
    }
  }
  for (llvm::Function& function : *whole) {
    if (!onlyKernel.empty() && lower::isKernel(function) && function.getName() != onlyKernel)
      function.deleteBody();
  }
  CompileJob job = sources.front()->job();
  job.device.options.metalOnly = true;
  return buildDeviceProgram(job, *whole, sources.front()->host().module().getTargetTriple());
}

/// Lowering stops at its first error, so the kernels take turns.
void addErrorsOfEachKernel(const std::vector<ParsedSource*>& sources,
                           std::set<std::string>& errors) {
  for (ParsedSource* source : sources) {
    for (const llvm::Function& function : source->device()->module()) {
      if (!lower::isKernel(function)) continue;
      llvm::LLVMContext context;
      if (auto alone = linkAndLower(sources, context, function.getName()); !alone)
        errors.insert(llvm::toString(alone.takeError()));
    }
  }
}

}  // namespace

ParsedSource::ParsedSource(const CompileJob& job)
    : job_(job), host_(keepingText(hostArguments(job)), job.files) {
  if (job.language == Language::Cuda) device_.emplace(keepingText(deviceArguments(job)), job.files);
}

bool ParsedSource::parse(const std::string& id, llvm::raw_ostream& messages) {
  const bool succeeded = device_ ? parseCuda(*device_, id) : host_.parse();
  std::set<std::string> shown;
  host_.flushDiagnostics(messages, shown);
  if (device_) device_->flushDiagnostics(messages, shown);
  return succeeded;
}

bool ParsedSource::parseCuda(ClangPass& device, const std::string& id) {
  const bool relocatable = job_.device.relocatable;
  if (!inParallel([&] { return host_.parse(); }, [&] { return device.parse(relocatable); })) {
    return false;
  }
  const std::vector<Registration> registrations = findRegistrations(host_.module());
  checkLayouts(host_, device, registrations);
  for (const Registration& names : registrations) {
    symbols_.push_back(
        {names, host_.declarationOf(names.hostSymbol), device.declarationOf(names.deviceSymbol)});
  }
  if (relocatable) {
    makeRelocatable(host_, device, id);
    const std::vector<Registration> renamed = findRegistrations(host_.module());
    for (size_t index = 0; index < renamed.size(); ++index) symbols_[index].names = renamed[index];
  }
  return !host_.failed() && !device.failed();
}

std::optional<image::Image> lowerForMetal(const std::vector<ParsedSource*>& sources,
                                          llvm::raw_ostream& messages) {
  llvm::LLVMContext context;
  auto program = linkAndLower(sources, context);
  if (!program) {
    std::set<std::string> errors = {llvm::toString(program.takeError())};
    addErrorsOfEachKernel(sources, errors);
    for (const std::string& error : errors) messages << error << "\n";
    return std::nullopt;
  }
  for (const std::string& warning : program->warnings) messages << warning << "\n";
  return std::move(program->image);
}

}  // namespace smelt
