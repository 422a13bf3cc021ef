#include "shader/compiler/frontend.h"

#include <clang/Basic/TargetInfo.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendActions.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/Support/VirtualFileSystem.h>

#include "shader/abi.h"
#include "shader/compiler/dialect.h"

namespace standin::shader::compiler {
namespace {

using clang::LangAS;

// Only Clang's own targets can set their options, but an explicit instantiation may name a private
// member.
using OptionsMember = clang::TargetOptions* clang::TargetInfo::*;
OptionsMember optionsMember();
template <OptionsMember member>
struct OptionsAccess {
  friend OptionsMember optionsMember() { return member; }
};
template struct OptionsAccess<&clang::TargetInfo::TargetOpts>;

// A 64-bit GPU with `half`, no `double`, and the host's data layout.
class MetalTarget : public clang::TargetInfo {
 public:
  MetalTarget(const llvm::DataLayout& layout, clang::TargetOptions& options)
      : TargetInfo(llvm::Triple(options.Triple)) {
    this->*optionsMember() = &options;
    resetDataLayout(layout.getStringRepresentation());
    PointerWidth = PointerAlign = LongWidth = LongAlign = 64;
    MaxAtomicInlineWidth = MaxAtomicPromoteWidth = 64;
    SizeType = UnsignedLong;
    PtrDiffType = IntPtrType = Int64Type = IntMaxType = SignedLong;
    HasFastHalfType = HasFloat16 = HasStrictFP = HalfArgsAndReturns = true;
    TLSSupported = VLASupported = false;
    place(LangAS::opencl_global, abi::Space::Device);
    place(LangAS::opencl_constant, abi::Space::Constant);
    place(LangAS::opencl_local, abi::Space::Threadgroup);
    place(LangAS::opencl_generic, abi::Space::Any);
    AddrSpaceMap = &spaces_;
    for (const char* feature :
         {"cl_khr_fp16", "__opencl_c_generic_address_space", "__opencl_c_int64",
          "__opencl_c_program_scope_global_variables", "__cl_clang_bitfields",
          "__cl_clang_non_portable_kernel_param_types"}) {
      options.OpenCLFeaturesMap[feature] = true;
    }
  }

  // A struct can be copied out of constant memory, and a method's `this` is a thread pointer
  // unless the method says otherwise. A temporary has no address space, and lies in the thread's.
  bool isAddressSpaceSupersetOf(LangAS outer, LangAS inner) const override {
    return outer == inner ||
           (outer == LangAS::opencl_generic && inner == LangAS::opencl_constant) ||
           (outer == LangAS::opencl_private &&
            (inner == LangAS::opencl_generic || inner == LangAS::Default));
  }

  bool useFP16ConversionIntrinsics() const override { return false; }
  bool hasInt128Type() const override { return false; }
  CallingConvCheckResult checkCallingConvention(clang::CallingConv) const override {
    return CCCR_OK;
  }
  void getTargetDefines(const clang::LangOptions&, clang::MacroBuilder&) const override {}
  llvm::SmallVector<clang::Builtin::InfosShard> getTargetBuiltins() const override { return {}; }
  BuiltinVaListKind getBuiltinVaListKind() const override { return VoidPtrBuiltinVaList; }
  bool validateAsmConstraint(const char*&, ConstraintInfo&) const override { return false; }
  std::string_view getClobbers() const override { return ""; }

 protected:
  llvm::ArrayRef<const char*> getGCCRegNames() const override { return {}; }
  llvm::ArrayRef<GCCRegAlias> getGCCRegAliases() const override { return {}; }

 private:
  void place(LangAS language, abi::Space space) {
    spaces_[static_cast<unsigned>(language)] = static_cast<unsigned>(space);
  }

  clang::LangASMap spaces_{};
};

class GenerateIr : public clang::ASTFrontendAction {
 public:
  explicit GenerateIr(llvm::LLVMContext& context) : context_(context) {}

  clang::CodeGenerator& generator() const { return *generator_; }

 protected:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                        llvm::StringRef file) override {
    auto owner = clang::CreateLLVMCodeGen(compiler, file, context_);
    generator_ = owner.get();
    return owner;
  }

 private:
  llvm::LLVMContext& context_;
  clang::CodeGenerator* generator_ = nullptr;
};

constexpr const char* arguments[] = {
    "-triple=spir64",
    "-xclcpp",
    "-cl-std=clc++2021",
    "-cl-single-precision-constant",
    "-O2",
    "-ffp-contract=on",
    "-fdenormal-fp-math=preserve-sign",
    "-ftrivial-auto-var-init=pattern",
    "-flax-vector-conversions=none",
    "-fno-rtti",
    "-fno-threadsafe-statics",
    "-fgnuc-version=4.2.1",
    "-debug-info-kind=line-tables-only",
    "-nostdsysteminc",
    "-nobuiltininc",
    "-isystem",
    STANDIN_INCLUDE_FOLDER,
    "-include__metal_language",
    "-ferror-limit",
    "20",
    "-Wno-duplicate-decl-specifier",
    "-Werror=unknown-attributes",
    "-Werror=return-type",
    "-Werror=c++20-extensions",
    "-fno-validate-pch",
};

clang::CompilerInstance& createCompiler(const char* name, const std::string& source,
                                        const llvm::DataLayout& layout) {
  // Never destroyed: the program ends soon, and sooner without that.
  auto& compiler = *new clang::CompilerInstance;
  compiler.createVirtualFileSystem();
  compiler.createDiagnostics();
  auto words = llvm::to_vector(arguments);
  words.push_back(name);
  clang::CompilerInvocation::CreateFromArgs(compiler.getInvocation(), words,
                                            compiler.getDiagnostics());
  // Again, now with the warnings that the arguments ask for.
  compiler.createDiagnostics();
  compiler.getPreprocessorOpts().addRemappedFile(
      name, llvm::MemoryBuffer::getMemBufferCopy(respell(source)).release());
  compiler.setTarget(new MetalTarget(layout, compiler.getTargetOpts()));
  compiler.getTarget().adjust(compiler.getDiagnostics(), compiler.getLangOpts(), nullptr);
  return compiler;
}

bool execute(clang::CompilerInstance& compiler, clang::FrontendAction& action) {
  return action.BeginSourceFile(compiler, compiler.getFrontendOpts().Inputs.front()) &&
         !llvm::errorToBool(action.Execute()) && !compiler.getDiagnostics().hasErrorOccurred();
}

}  // namespace

bool precompile(const std::string& source, const std::string& output,
                const llvm::DataLayout& layout) {
  clang::CompilerInstance& compiler = createCompiler("prelude", source, layout);
  compiler.getFrontendOpts().OutputFile = output;
  clang::GeneratePCHAction action;
  if (!execute(compiler, action)) return false;
  action.EndSourceFile();
  return true;
}

Translation translate(const std::string& source, const std::string& prelude,
                      const llvm::DataLayout& layout, llvm::LLVMContext& context) {
  clang::CompilerInstance& compiler = createCompiler("program_source", source, layout);
  compiler.getPreprocessorOpts().ImplicitPCHInclude = prelude;
  GenerateIr action(context);
  if (!execute(compiler, action)) return {};
  checkRules(compiler.getASTContext());
  Signatures signatures = readSignatures(compiler.getASTContext(), action.generator());
  if (compiler.getDiagnostics().hasErrorOccurred()) return {};
  return {action.generator().ReleaseModule(), std::move(signatures)};
}

}  // namespace standin::shader::compiler
