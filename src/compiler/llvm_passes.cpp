#include "compiler/llvm_passes.h"

#include <mutex>

#include <llvm/IR/Verifier.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/TargetSelect.h>

namespace smelt {

void initialiseTargets() {
  static std::once_flag once;
  std::call_once(once, [] {
    llvm::InitializeAllTargets();
    llvm::InitializeAllTargetMCs();
    llvm::InitializeAllAsmPrinters();
    llvm::InitializeAllAsmParsers();
  });
}

llvm::Expected<std::unique_ptr<llvm::TargetMachine>> createTargetMachine(const llvm::Triple& triple,
                                                                         llvm::StringRef cpu) {
  initialiseTargets();
  std::string problem;
  const llvm::Target* target = llvm::TargetRegistry::lookupTarget(triple, problem);
  if (target == nullptr) return llvm::createStringError(problem);
  return std::unique_ptr<llvm::TargetMachine>(
      target->createTargetMachine(triple, cpu, "", llvm::TargetOptions(), llvm::Reloc::PIC_));
}

llvm::Error runLlvmPasses(llvm::Module& module, llvm::TargetMachine& machine,
                          llvm::StringRef pipeline) {
  // A thread's code stays scalar: the hardware, or the CPU emitter, vectorises across threads.
  llvm::PipelineTuningOptions tuning;
  tuning.LoopVectorization = false;
  tuning.LoopInterleaving = false;
  tuning.SLPVectorization = false;
  llvm::PassBuilder builder(&machine, tuning);

  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager callGraph;
  llvm::ModuleAnalysisManager modules;
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(callGraph);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, callGraph, modules);

  llvm::ModulePassManager passes;
  if (llvm::Error error = builder.parsePassPipeline(passes, pipeline)) return error;
  passes.run(module, modules);
  return llvm::Error::success();
}

llvm::Error verify(const llvm::Module& module, llvm::StringRef producer) {
  std::string problems;
  llvm::raw_string_ostream out(problems);
  bool hasBrokenDebugInfo = false;
  if (!llvm::verifyModule(module, &out, &hasBrokenDebugInfo)) return llvm::Error::success();
  return llvm::createStringError("internal error: invalid IR after " + producer + ":\n" + problems);
}

}  // namespace smelt
