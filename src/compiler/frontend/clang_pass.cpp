#include "compiler/frontend/clang_pass.h"

#include <clang/Basic/DiagnosticFrontend.h>
#include <clang/Basic/TargetInfo.h>
#include <clang/CodeGen/BackendUtil.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Driver/CreateInvocationFromArgs.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendActions.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>

#include "compiler/frontend/cast_alignment.h"
#include "compiler/frontend/concessions.h"
#include "compiler/frontend/dependency_recorder.h"
#include "compiler/frontend/device_declval.h"
#include "compiler/frontend/diagnostic_log.h"
#include "compiler/frontend/managed_addresses.h"
#include "compiler/frontend/nvcc_dialect.h"
#include "compiler/frontend/relocatable.h"
#include "compiler/frontend/respelled_files.h"
#include "compiler/frontend/source_limits.h"
#include "compiler/large_stack.h"
#include "compiler/llvm_passes.h"

namespace smelt {
namespace {

/// Apple's C++ ABI reuses a base's tail padding by other rules than the device's default, which
/// would corrupt arguments. Clang has no flag that gives the device the host's ABI.
struct AbiSetter : clang::TargetInfo {
  static void copy(const clang::TargetInfo& host, clang::TargetInfo& device) {
    device.*& AbiSetter::TheCXXABI = host.getCXXABI();
  }
};

bool checkHost(clang::CompilerInstance& compiler) {
  const bool isDevice = compiler.getLangOpts().CUDAIsDevice;
  const llvm::Triple& host =
      (isDevice ? *compiler.getAuxTarget() : compiler.getTarget()).getTriple();
  if (host.isArch64Bit() && host.isLittleEndian() && !host.isOSWindows()) return true;
  if (isDevice) return false;  // The host's pass says why.
  clang::DiagnosticsEngine& engine = compiler.getDiagnostics();
  engine.Report(engine.getCustomDiagID(clang::DiagnosticsEngine::Error,
                                       "CUDA needs a 64-bit little-endian Unix host, not '%0'"))
      << host.str();
  return false;
}

bool configureCuda(clang::CompilerInstance& compiler) {
  if (!checkHost(compiler)) return false;
  // Clang's wrappers must precede the C++ library's headers, even when -isystem names those.
  clang::HeaderSearchOptions& search = compiler.getHeaderSearchOpts();
  search.UserEntries.emplace(search.UserEntries.begin(),
                             search.ResourceDir + "/include/cuda_wrappers", clang::frontend::System,
                             /*isFramework=*/false, /*ignoreSysRoot=*/true);
  if (compiler.getLangOpts().CUDAIsDevice) {
    AbiSetter::copy(*compiler.getAuxTarget(), compiler.getTarget());
  }
  return true;
}

/// Clang prints the lists of -v and -H straight to standard error, a word at a time, and build
/// systems parse them. Two passes run at once, so only one may print.
void silenceHeaderLists(clang::CompilerInvocation& invocation) {
  invocation.getHeaderSearchOpts().Verbose = false;
  invocation.getDependencyOutputOpts().ShowHeaderIncludes = false;
}

/// Reports what LLVM finds, such as bad inline assembly, through Clang.
class BackendDiagnostics : public llvm::DiagnosticHandler {
 public:
  explicit BackendDiagnostics(clang::DiagnosticsEngine& engine) : engine_(engine) {}

  bool handleDiagnostics(const llvm::DiagnosticInfo& info) override {
    if (info.getSeverity() != llvm::DS_Error) return true;
    std::string text;
    uint64_t place = 0;
    if (const auto* assembly = llvm::dyn_cast<llvm::DiagnosticInfoSrcMgr>(&info)) {
      text = assembly->getSMDiag().getMessage();
      place = assembly->getLocCookie();
    } else if (const auto* operand = llvm::dyn_cast<llvm::DiagnosticInfoInlineAsm>(&info)) {
      text = operand->getMsgStr().str();
      place = operand->getLocCookie();
    } else {
      llvm::raw_string_ostream stream(text);
      llvm::DiagnosticPrinterRawOStream printer(stream);
      info.print(printer);
    }
    engine_.Report(clang::SourceLocation::getFromRawEncoding(place), clang::diag::err_fe_inline_asm)
        << text;
    return true;
  }

 private:
  clang::DiagnosticsEngine& engine_;
};

class GenerateIr : public clang::ASTFrontendAction {
 public:
  explicit GenerateIr(llvm::LLVMContext& context) : context_(context) {}

  clang::CodeGenerator& generator() const { return *generator_; }
  void grant(Concessions& concessions) { concessions_ = &concessions; }
  const std::vector<clang::Token>& tokens() const { return tokens_; }
  void add(std::unique_ptr<clang::ASTConsumer> consumer) {
    consumers_.push_back(std::move(consumer));
  }

 protected:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                        llvm::StringRef file) override {
    const auto onlooker = [this, &compiler](const clang::Token& token) {
      keepIfWanted(compiler, token);
      limits_.watch(compiler.getDiagnostics(), token);
    };
    consumers_.insert(consumers_.begin(), concessions_->applyTo(compiler, onlooker));
    if (compiler.getLangOpts().CUDA) {
      adoptNvccDialect(compiler);
      consumers_.push_back(createDialectConsumer());
      consumers_.push_back(createDeclvalAdapter());
    }
    if (llvm::is_contained(llvm::make_first_range(compiler.getPreprocessorOpts().Macros),
                           checksMacro))
      consumers_.push_back(createCastAligner());
    auto generator = clang::CreateLLVMCodeGen(compiler, file, context_);
    generator_ = generator.get();
    consumers_.push_back(std::move(generator));
    return std::make_unique<clang::MultiplexConsumer>(std::move(consumers_));
  }

 private:
  void keepIfWanted(clang::CompilerInstance& compiler, const clang::Token& token) {
    if (compiler.getLangOpts().CUDAIsDevice && compiler.getPreprocessorOpts().DetailedRecord &&
        !token.isAnnotation() &&
        !compiler.getSourceManager().isInSystemHeader(token.getLocation())) {
      tokens_.push_back(token);
    }
  }

  std::vector<clang::Token> tokens_;
  SourceLimits limits_;
  llvm::LLVMContext& context_;
  Concessions* concessions_ = nullptr;
  clang::CodeGenerator* generator_ = nullptr;
  std::vector<std::unique_ptr<clang::ASTConsumer>> consumers_;
};

class PrintPreprocessed : public clang::PreprocessorFrontendAction {
 public:
  explicit PrintPreprocessed(llvm::raw_ostream& text) : text_(text) {}

 protected:
  void ExecuteAction() override {
    clang::CompilerInstance& compiler = getCompilerInstance();
    compiler.getPreprocessorOutputOpts().ShowCPP = 1;
    clang::DoPrintPreprocessedInput(compiler.getPreprocessor(), &text_,
                                    compiler.getPreprocessorOutputOpts());
  }

 private:
  llvm::raw_ostream& text_;
};

}  // namespace

struct ClangPass::State {
  Concessions concessions;
  DiagnosticLog log;
  std::shared_ptr<DependencyRecorder> recorder = std::make_shared<DependencyRecorder>();
  llvm::LLVMContext context;
  GenerateIr generateIr{context};
  clang::SyntaxOnlyAction syntaxOnly;
  std::unique_ptr<clang::CompilerInstance> compiler;  ///< Null if the command line is wrong.

  std::shared_ptr<clang::CompilerInvocation> interpret(const std::vector<std::string>& words) {
    std::vector<const char*> arguments;
    arguments.reserve(words.size());
    for (const std::string& word : words) arguments.push_back(word.c_str());
    log.options() = *clang::CreateAndPopulateDiagOpts(arguments);
    clang::CreateInvocationOptions options;
    options.Diags = clang::CompilerInstance::createDiagnostics(
        *llvm::vfs::getRealFileSystem(), log.options(), &log, /*ShouldOwnClient=*/false);
    auto invocation = clang::createInvocation(arguments, options);
    return log.getNumErrors() == 0 ? std::move(invocation) : nullptr;
  }

  bool run(clang::FrontendAction& action) {
    // createTarget succeeds even if the device pass's host is unknown.
    if (!compiler || !compiler->createTarget() || log.getNumErrors() != 0) return false;
    if (compiler->getLangOpts().CUDA && !configureCuda(*compiler)) return false;
    if (!action.BeginSourceFile(*compiler, compiler->getFrontendOpts().Inputs.front())) {
      return false;
    }
    return !llvm::errorToBool(action.Execute()) && log.getNumErrors() == 0;
  }

  bool runBackend(clang::BackendAction action, std::unique_ptr<llvm::raw_pwrite_stream> out) {
    clang::emitBackendOutput(*compiler, compiler->getCodeGenOpts(),
                             compiler->getTarget().getDataLayoutString(),
                             generateIr.generator().GetModule(), action,
                             compiler->getVirtualFileSystemPtr(), std::move(out));
    return log.getNumErrors() == 0;
  }
};

ClangPass::ClangPass(const std::vector<std::string>& commandLine,
                     llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> disk)
    : commandLine_(commandLine), disk_(std::move(disk)) {
  initialiseTargets();
  restart();
}

void ClangPass::restart() {
  const bool isRepeated = state_ != nullptr;
  state_ = std::make_unique<State>();
  auto invocation = state_->interpret(commandLine_);
  if (!invocation) return;
  // LLVM's timers are global, and two passes run at once.
  invocation->getCodeGenOpts().TimePasses = false;
  if (isRepeated || invocation->getLangOpts().CUDAIsDevice) silenceHeaderLists(*invocation);
  state_->log.options() = invocation->getDiagnosticOpts();
  state_->compiler = std::make_unique<clang::CompilerInstance>(std::move(invocation));
  clang::CompilerInstance& compiler = *state_->compiler;
  auto files = state_->recorder->watch(disk_);
  compiler.createVirtualFileSystem(compiler.getLangOpts().CUDA ? respellForClang(files) : files);
  compiler.createDiagnostics(&state_->log, /*ShouldOwnClient=*/false);
  compiler.addDependencyCollector(state_->recorder);
  state_->context.setDiagnosticHandler(
      std::make_unique<BackendDiagnostics>(compiler.getDiagnostics()));
}

ClangPass::~ClangPass() = default;

bool ClangPass::preprocess(llvm::raw_ostream& text) {
  PrintPreprocessed action(text);
  return state_->run(action);
}

bool ClangPass::checkSyntax() { return state_->run(state_->syntaxOnly); }

bool ClangPass::parse(bool exportsDeviceFunctions) {
  while (true) {
    state_->generateIr.grant(state_->concessions);
    if (exportsDeviceFunctions) state_->generateIr.add(createFunctionExporter());
    if (definesExternVariables_ && state_->compiler) {
      state_->generateIr.add(createExternDefiner(*state_->compiler));
    }
    if (state_->run(state_->generateIr)) break;
    Concessions learnt = state_->concessions;
    if (!state_->compiler || !learnt.learnFrom(*state_->compiler, state_->log.errors()))
      return false;
    restart();
    state_->concessions = std::move(learnt);
  }
  repairManagedAddresses(module());
  return true;
}

llvm::Module& ClangPass::module() { return *state_->generateIr.generator().GetModule(); }

clang::ASTContext& ClangPass::context() { return state_->compiler->getASTContext(); }

clang::Sema& ClangPass::sema() { return state_->compiler->getSema(); }

const std::vector<clang::Token>& ClangPass::tokens() const { return state_->generateIr.tokens(); }

const clang::Decl* ClangPass::declarationOf(llvm::StringRef symbol) const {
  return state_->generateIr.generator().GetDeclForMangledName(symbol);
}

bool ClangPass::optimise() { return state_->runBackend(clang::Backend_EmitNothing, nullptr); }

bool ClangPass::emitObject(llvm::raw_pwrite_stream& object, bool holdsKernels) {
  clang::CodeGenOptions& options = state_->compiler->getCodeGenOpts();
  options.DisableLLVMPasses = true;
  if (holdsKernels) {
    // At -O0 the host's functions are marked optnone, and so stay as they are.
    options.OptimizationLevel = 3;
    state_->compiler->getLangOpts().setDefaultFPContractMode(clang::LangOptions::FPM_On);
  }
  return state_->runBackend(clang::Backend_EmitObj, std::make_unique<llvm::buffer_ostream>(object));
}

bool ClangPass::failed() const { return state_->log.getNumErrors() != 0; }

void ClangPass::addDependenciesTo(Dependencies& all) const {
  all.insert(state_->recorder->files().begin(), state_->recorder->files().end());
}

void ClangPass::flushDiagnostics(llvm::raw_ostream& out, std::set<std::string>& shown) {
  state_->log.flush(out, shown);
}

bool inParallel(llvm::function_ref<bool()> first, llvm::function_ref<bool()> second) {
  bool secondSucceeded = false;
  llvm::thread worker(largeStackBytes, [&] { secondSucceeded = second(); });
  const bool firstSucceeded = first();
  worker.join();
  return firstSucceeded && secondSucceeded;
}

}  // namespace smelt
