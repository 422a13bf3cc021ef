// Compiles MSL to the shared object that abi.h describes, or to a prelude for other sources.
// It is a program of its own so that no process that runs shaders has to load LLVM.
#include <cstdlib>

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Verifier.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/TargetParser/Host.h>

#include "shader/abi.h"
#include "shader/compiler/frontend.h"
#include "shader/compiler/passes.h"

namespace standin::shader::compiler {
namespace {

using namespace llvm;

[[noreturn]] void fail(const Twine& message) {
  errs() << "error: " << message << '\n';
  std::_Exit(1);
}

std::unique_ptr<TargetMachine> createHostMachine() {
  // Its time grows with the square of a function's size.
  const char* options[] = {"", "-disable-cgp"};
  cl::ParseCommandLineOptions(std::size(options), options);
  InitializeNativeTarget();
  InitializeNativeTargetAsmPrinter();
  const Triple triple(sys::getProcessTriple());
  std::string error;
  const Target* target = TargetRegistry::lookupTarget(triple, error);
  if (target == nullptr) fail(error);
  // Only what speeds up arithmetic. Newer features invite masked accesses, which checkAccesses does
  // not know, so a shader would pass on one processor and crash on the next.
  const StringMap<bool> present = sys::getHostCPUFeatures();
  std::string features;
  for (const char* name : {"avx2", "bmi", "bmi2", "f16c", "fma", "lzcnt", "popcnt", "sse4.2"}) {
    if (present.lookup(name)) features += std::string("+") + name + ",";
  }
  return std::unique_ptr<TargetMachine>(target->createTargetMachine(
      triple, "generic", features, {}, Reloc::PIC_, {}, CodeGenOptLevel::Less));
}

void runPasses(Module& module, PassBuilder& builder, ModulePassManager passes) {
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager components;
  ModuleAnalysisManager modules;
  builder.registerLoopAnalyses(loops);
  builder.registerFunctionAnalyses(functions);
  builder.registerCGSCCAnalyses(components);
  builder.registerModuleAnalyses(modules);
  builder.crossRegisterProxies(loops, functions, components, modules);
  passes.run(module, modules);
}

void runPasses(Module& module, TargetMachine& machine, StringRef pipeline) {
  PassBuilder builder(&machine);
  ModulePassManager passes;
  cantFail(builder.parsePassPipeline(passes, pipeline));
  runPasses(module, builder, std::move(passes));
}

// Not the text "default<O2>", which turns the vectorisers on whatever the tuning says.
void optimise(Module& module, TargetMachine& machine, bool unrolls) {
  PipelineTuningOptions tuning;
  // A wider access would hide the alignment of those that it replaces.
  tuning.LoopVectorization = tuning.SLPVectorization = tuning.LoopInterleaving = false;
  tuning.LoopUnrolling = unrolls;
  PassBuilder builder(&machine, tuning);
  runPasses(module, builder, builder.buildPerModuleDefaultPipeline(OptimizationLevel::O2));
}

// Clang made the module for SPIR, with annotations that have now been read.
void moveToHost(Module& module, const TargetMachine& machine) {
  module.setTargetTriple(machine.getTargetTriple());
  if (GlobalVariable* notes = module.getNamedGlobal("llvm.global.annotations")) {
    notes->eraseFromParent();
  }
  for (Function& function : module) {
    function.setCallingConv(CallingConv::C);
    function.removeFnAttr(Attribute::Convergent);
    function.removeFnAttr(Attribute::NoRecurse);
    function.addFnAttr("no-builtins");
    // Only the library lacks debug information. SPIRV-Cross forces all of its functions inline,
    // which makes a kernel in software double too big to compile.
    if (function.getSubprogram() != nullptr) function.removeFnAttr(Attribute::AlwaysInline);
  }
  for (Instruction* instruction : instructionsOf(module)) {
    auto* call = dyn_cast<CallInst>(instruction);
    if (call == nullptr) continue;
    call->setCallingConv(CallingConv::C);
    call->removeFnAttr(Attribute::Convergent);
    if (call->getIntrinsicID() == Intrinsic::ptr_annotation) {
      call->replaceAllUsesWith(call->getArgOperand(0));
      call->eraseFromParent();
    } else if (call->getIntrinsicID() == Intrinsic::var_annotation) {
      call->eraseFromParent();
    }
  }
}

void checkComplete(Module& module) {
  for (const GlobalObject& object : module.global_objects()) {
    const StringRef name = object.getName();
    if (object.isDeclaration() && !object.use_empty() && !name.starts_with("llvm.") &&
        !name.starts_with(abi::hostCallPrefix)) {
      fail("undefined symbol " + demangle(name));
    }
  }
  uint64_t stack = 0;
  for (const Instruction* instruction : instructionsOf(module)) {
    if (const auto* local = dyn_cast<AllocaInst>(instruction)) {
      stack += local->getAllocationSize(module.getDataLayout()).value_or(TypeSize::getZero());
    }
  }
  if (stack > abi::stackBytes / 2) fail("the thread variables exceed the available stack space");
}

// Exposes the library's atomics and SIMD operations, and leaves the blocks in their order.
constexpr const char* exposeOperations = "always-inline,function(sroa<preserve-cfg>)";

void lower(Module& module, const Signatures& signatures, TargetMachine& machine) {
  runPasses(module, machine, exposeOperations);
  const Functions waiting = trackConvergence(module);
  checkArithmetic(module);
  hardenArithmetic(module);
  addEntryPoints(module, signatures, waiting, addressOfRegion);
  // Before accesses are checked, so that the optimiser can punish broken aliasing rules.
  optimise(module, machine, /*unrolls=*/false);
  checkComplete(module);
  checkAccesses(module);
}

// As a GPU's compiler would: no call is left, loops are unrolled and function constants folded.
void lowerUnchecked(Module& module, const Signatures& signatures, TargetMachine& machine,
                    StringRef constants) {
  inlineEverything(module);
  runPasses(module, machine, exposeOperations);
  const Functions waiting = trackConvergence(module);
  hardenArithmetic(module);
  addEntryPoints(module, signatures, waiting, storageOfRegion);
  foldConstants(module, constants);
  runPasses(module, machine, "always-inline");
  replaceCheapHostCalls(module);
  optimise(module, machine, /*unrolls=*/true);
  checkComplete(module);
}

void finish(Module& module) {
  linkHostCalls(module);
  StripDebugInfo(module);
  if (verifyModule(module, &errs())) fail("the stand-in's compiler made invalid IR");
}

void writeSharedObject(Module& module, TargetMachine& machine, const std::string& path) {
  const std::string objectPath = path + ".o";
  {
    std::error_code error;
    raw_fd_ostream object(objectPath, error);
    if (error) fail(objectPath + ": " + error.message());
    legacy::PassManager passes;
    machine.addPassesToEmitFile(passes, object, nullptr, CodeGenFileType::ObjectFile);
    passes.run(module);
  }
  std::string message;
  const int status = sys::ExecuteAndWait(
      STANDIN_LINKER, {STANDIN_LINKER, "-shared", "-o", path, objectPath}, {}, {}, 0, 0, &message);
  if (sys::fs::remove(objectPath) || status != 0) fail("linking failed. " + message);
}

}  // namespace
}  // namespace standin::shader::compiler

int main(int argc, char** argv) {
  using namespace standin::shader::compiler;
  if (argc < 3 || argc > 5) {
    fail("usage: standin_shader_compiler SOURCE OUTPUT [PRELUDE [--unchecked=...] | --precompile]");
  }
  const auto file = llvm::MemoryBuffer::getFile(argv[1]);
  if (!file) fail(llvm::Twine(argv[1]) + ": " + file.getError().message());
  const std::string source = (*file)->getBuffer().str();
  const std::string option = argc > 3 ? argv[3] : "";
  const auto machine = createHostMachine();
  const llvm::DataLayout layout = machine->createDataLayout();
  if (option == "--precompile") std::_Exit(precompile(source, argv[2], layout) ? 0 : 1);
  llvm::LLVMContext context;
  const Translation translation = translate(source, option, layout, context);
  if (!translation.module) std::_Exit(1);
  llvm::Module& module = *translation.module;
  moveToHost(module, *machine);
  llvm::StringRef mode = argc > 4 ? argv[4] : "";
  if (mode.consume_front(standin::shader::abi::uncheckedOption)) {
    lowerUnchecked(module, translation.signatures, *machine, mode);
  } else {
    lower(module, translation.signatures, *machine);
  }
  finish(module);
  writeSharedObject(module, *machine, argv[2]);
  std::_Exit(0);
}
