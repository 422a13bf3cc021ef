// smelt-opt: runs lowering passes on a file of LLVM IR, for tests and for debugging.
#include <map>

#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/TargetParser/Host.h>
#include <CLI/CLI.hpp>

#include "compiler/emit/cpu/emit.h"
#include "compiler/gpu_forms.h"
#include "compiler/llvm_passes.h"
#include "compiler/lower/pipeline.h"
#include "compiler/shader/print.h"

namespace smelt {
namespace {

struct Request {
  std::string input;
  std::vector<std::string> passes;
  std::string target = "native";
  std::string output = "llvm";
  std::string cpu;
  Fp64Mode fp64 = Fp64Mode::Exact;
  bool isFastMath = false;
  bool movesShared = false;
  bool printsEach = false;
};

std::map<std::string, lower::Target> targets() {
  return {{"cpu", lower::cpuTarget},
          {"native", lower::nativeVulkanTarget},
          {"moltenvk", lower::moltenVkTarget},
          {"portable", lower::portableVulkanTarget},
          {"minimal", lower::minimalVulkanTarget},
          {"metal", lower::metalTarget}};
}

std::string deviceLibraryPath() {
  static int anchor = 0;
  const std::string program = llvm::sys::fs::getMainExecutable("smelt-opt", &anchor);
  return llvm::sys::path::parent_path(program).str() + "/../lib/smelt/device.bc";
}

llvm::Error runNamed(const std::string& name, llvm::Module& module, lower::Context& context) {
  if (name == "common") return lower::lowerForAllTargets(module, context);
  if (name == "target") return lower::lowerForTarget(module, context);
  return lower::runPass(name, module, context);
}

void printFacts(const lower::Context& context) {
  llvm::raw_ostream& out = llvm::outs();
  for (const auto& [name, facts] : context.kernels) {
    const auto& [kernel, code] = facts;
    out << "; " << name << ": parameters at";
    for (const image::Parameter& parameter : kernel.parameters) out << ' ' << parameter.offset;
    out << ", shared " << kernel.staticSharedBytes << ", fixed shared " << code.fixedSharedBytes
        << ", shared per thread " << code.sharedBytesPerThread << ", local " << kernel.localBytes
        << ", max threads " << kernel.maxThreadsPerBlock << ", features " << code.features
        << (kernel.writesLog ? ", writes log" : "") << (kernel.spins ? ", spins" : "") << '\n';
  }
  for (const std::string& warning : context.warnings) out << "; " << warning << '\n';
  for (const image::Symbol& symbol : context.globals.symbols) {
    out << "; symbol " << symbol.name << " at " << symbol.offset << ", size " << symbol.size
        << '\n';
  }
  for (const uint64_t offset : context.globals.relocations)
    out << "; relocation at " << offset << '\n';
}

llvm::Error printOutput(const Request& request, llvm::Module& module,
                        const lower::Context& context) {
  llvm::raw_ostream& out = llvm::outs();
  if (request.output == "llvm") {
    out << module;
    printFacts(context);
    return llvm::Error::success();
  }
  auto shaders = buildShaders(module, context.target,
                              request.movesShared ? SharedPlace::Workspace : SharedPlace::OnChip);
  if (!shaders) return shaders.takeError();
  if (request.output == "shader") {
    for (const shader::Function& function : shaders->functions) shader::print(function, out);
  } else if (request.output == "cpu") {
    auto program = cpu::emit(*shaders, module.getContext(), context.options);
    if (!program) return program.takeError();
    out << *program->module;
  } else if (!shaders->functions.empty()) {
    image::Code code;
    emitShader(shaders->functions.back(), context.target, code);
    out.write(reinterpret_cast<const char*>(code.bytes.data()), code.bytes.size());
  }
  return llvm::Error::success();
}

llvm::Error run(const Request& request) {
  const llvm::Triple gpu("nvptx64-nvidia-cuda");
  auto machine = createTargetMachine(gpu, lower::modelProcessor);
  if (!machine) return machine.takeError();
  llvm::LLVMContext llvmContext;
  llvm::SMDiagnostic problem;
  const auto module = llvm::parseIRFile(request.input, problem, llvmContext);
  if (!module)
    return llvm::createStringError("line " + llvm::Twine(problem.getLineNo()) + ": " +
                                   problem.getMessage());
  module->setTargetTriple(gpu);
  module->setDataLayout((*machine)->createDataLayout());

  lower::Context context = {.options = {.deviceLibrary = deviceLibraryPath(),
                                        .hostTriple = llvm::Triple(llvm::sys::getProcessTriple()),
                                        .cpu = request.cpu,
                                        .preciseDivide = !request.isFastMath,
                                        .preciseSqrt = !request.isFastMath,
                                        .fp64 = request.fp64},
                            .machine = machine->get(),
                            .target = targets().at(request.target),
                            .afterEachPass = [&](llvm::StringRef pass, llvm::Module& changed) {
                              if (request.printsEach)
                                llvm::errs() << "; after " << pass << '\n' << changed;
                              return verify(changed, pass);
                            }};
  for (const std::string& pass : request.passes) {
    if (llvm::Error error = runNamed(pass, *module, context)) return error;
  }
  return printOutput(request, *module, context);
}

int parseAndRun(int argc, char** argv) {
  Request request;
  CLI::App app("Runs Smelt's lowering passes on LLVM IR, and prints the result.");
  app.add_option("input", request.input, "A file of IR, such as smeltcc --keep leaves")->required();
  app.add_option("--passes", request.passes,
                 "Pass names; 'common' and 'target' are the two pipelines")
      ->delimiter(',')
      ->allow_extra_args(false);
  app.add_option("--target", request.target)->check(CLI::IsMember(targets()));
  app.add_option("--print", request.output, "With 'spirv' or 'msl', the last kernel")
      ->check(CLI::IsMember({"llvm", "shader", "spirv", "msl", "cpu"}));
  app.add_option("--cpu", request.cpu, "The processor for --print=cpu");
  const std::map<std::string, Fp64Mode> modes = {
      {"exact", Fp64Mode::Exact}, {"fast", Fp64Mode::Fast}, {"float", Fp64Mode::Float}};
  app.add_option("--fp64", request.fp64)->transform(CLI::CheckedTransformer(modes));
  app.add_flag("--fast-math", request.isFastMath, "As -prec-div=false -prec-sqrt=false");
  app.add_flag("--move-shared", request.movesShared, "Keep shared memory in the workspace");
  app.add_flag("--print-each", request.printsEach,
               "Print the IR after each pass, to standard error");
  CLI11_PARSE(app, argc, argv);
  if (request.output == "msl") request.target = "metal";
  if (llvm::Error error = run(request)) {
    llvm::errs() << toString(std::move(error)) << '\n';
    return 1;
  }
  return 0;
}

}  // namespace
}  // namespace smelt

int main(int argc, char** argv) { return smelt::parseAndRun(argc, argv); }
