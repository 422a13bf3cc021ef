#include "translate/metal/kernels.h"

#include <clang/Sema/Sema.h>

#include "translate/metal/names.h"
#include "translate/metal/rewriter.h"

namespace smelt::translate::metal {
using namespace clang;

namespace {

/// Whether Metal has the same typedef already.
bool repeatsMetal(const NamedDecl& declaration) {
  const auto* alias = dyn_cast<TypedefNameDecl>(&declaration);
  if (alias == nullptr || !alias->getUnderlyingType()->isUnsignedIntegerType()) return false;
  const uint64_t bits = alias->getASTContext().getTypeSize(alias->getUnderlyingType());
  const std::map<uint64_t, StringRef> names = {
      {8, "uchar"}, {16, "ushort"}, {32, "uint"}, {64, "ulong"}};
  return (names.contains(bits) && names.at(bits) == alias->getName()) ||
         alias->getName() == "uint" + std::to_string(bits) + "_t";
}

bool clashes(const NamedDecl& declaration) {
  if (declaration.getIdentifier() == nullptr || repeatsMetal(declaration)) return false;
  const StringRef name = declaration.getName();
  const bool isGlobal = declaration.getDeclContext()->getRedeclContext()->isFileContext() &&
                        !declaration.isTemplateParameter();
  // Such variables may hide CUDA's, and so may hide ours.
  const bool isOfCuda =
      llvm::is_contained({"threadIdx", "blockIdx", "blockDim", "gridDim", "warpSize"}, name);
  if (isReserved(name)) return !isOfCuda;
  if (!isGlobal || !isLibraryName(name)) return false;
  // A function that takes one of the user's own structs is just one more overload.
  const auto takesStruct = [](const ParmVarDecl* parameter) {
    const RecordDecl* record = parameter->getType().getNonReferenceType()->getAsRecordDecl();
    return record != nullptr && !isFromSystem(*record);
  };
  const FunctionDecl* function = declaration.getAsFunction();
  return function == nullptr || llvm::none_of(function->parameters(), takesStruct) ||
         !isLibraryFunction(name);
}

/// What concerns the whole of a file, among the declarations that device code may use.
struct Survey {
  std::set<std::string> clashingNames;
  std::vector<const UsingDirectiveDecl*> directives;

  void add(const Decl& declaration) {
    if (isFromSystem(declaration) && !isa<TranslationUnitDecl>(declaration)) return;
    const FunctionDecl* function = declaration.getAsFunction();
    if (function != nullptr && !function->hasAttr<CUDADeviceAttr>() &&
        !function->hasAttr<CUDAGlobalAttr>())
      return;
    if (const auto* named = dyn_cast<NamedDecl>(&declaration);
        named != nullptr && clashes(*named)) {
      clashingNames.insert(named->getName().str());
    }
    const auto* directive = dyn_cast<UsingDirectiveDecl>(&declaration);
    if (directive != nullptr && directive->getIdentLocation().isValid() &&
        !directive->isImplicit() && directive->getDeclContext()->isFileContext()) {
      directives.push_back(directive);
    }
    if (const auto* generic = dyn_cast<TemplateDecl>(&declaration)) {
      for (const NamedDecl* parameter : *generic->getTemplateParameters()) add(*parameter);
      if (generic->getTemplatedDecl() != nullptr) add(*generic->getTemplatedDecl());
    }
    if (const auto* plain = dyn_cast<FunctionDecl>(&declaration)) {
      for (const ParmVarDecl* parameter : plain->parameters()) add(*parameter);
    }
    if (const auto* scope = dyn_cast<DeclContext>(&declaration)) {
      for (const Decl* member : scope->noload_decls()) add(*member);
    }
  }
};

class UnitPrinter {
 public:
  UnitPrinter(const Program& program, Unit& unit, ClangPass& device)
      : unit_(unit),
        survey_(surveyOf(device.context())),
        text_(device.sema().getPreprocessor(), device.tokens(), survey_.clashingNames),
        workbench_{.program = program,
                   .context = device.context(),
                   .text = text_,
                   .doubleIsFloat = options().fp64 == Fp64Mode::Float} {}

  std::optional<Shader> print(const std::string& path) {
    while (!printKernels(path)) workbench_.printed = {};
    if (llvm::none_of(unit_.kernels, [](const Kernel& kernel) { return kernel.readable; }))
      return std::nullopt;
    printDirectives();
    Shader shader{.source = unit_.path, .path = path};
    shader.fusesMultiplyAdd = options().fuseMultiplyAdd;
    shader.isSelfContained = workbench_.printed.isSelfContained;
    shader.sources[unit_.path];
    for (const auto& [key, piece] : workbench_.printed.pieces) {
      shader.pieces.push_back(piece);
      shader.sources[piece.file];
    }
    describeSources(shader);
    return shader;
  }

 private:
  static Survey surveyOf(const ASTContext& context) {
    Survey survey;
    survey.add(*context.getTranslationUnitDecl());
    return survey;
  }

  const DeviceOptions& options() const { return unit_.source->job().device.options; }

  /// Returns false if it must be done again.
  bool printKernels(const std::string& path) {
    for (Kernel& kernel : unit_.kernels) {
      if (!kernel.whyCompiled.empty()) continue;
      const Printed before = workbench_.printed;
      const size_t structVectors = workbench_.structVectors.size();
      kernel.readable = Rewriter(workbench_).printKernel(kernel, unit_);
      kernel.readable->file = path;
      const std::optional<Refusal> refusal = std::exchange(workbench_.refusal, std::nullopt);
      if (workbench_.structVectors.size() != structVectors) return false;
      if (!refusal) continue;
      workbench_.printed = before;
      kernel.readable.reset();
      kernel.whyCompiled = refusal->reason;
      if (refusal->location.isInvalid()) continue;
      const Place place =
          workbench_.program.placeOf(refusal->location, workbench_.context.getSourceManager());
      if (text_.find(refusal->location))
        kernel.whyCompiled += " (" + place.file + ":" + std::to_string(place.line) + ")";
    }
    return true;
  }

  /// Any file may rely on a directive, so they all stay together.
  void printDirectives() {
    for (const UsingDirectiveDecl* directive : survey_.directives) {
      const auto isPrinted = [&](const NamespaceDecl* part) {
        return workbench_.printed.declarations.contains(part);
      };
      if (llvm::none_of(directive->getNominatedNamespace()->redecls(), isPrinted)) continue;
      Rewriter(workbench_).printUsingDirective(*directive);
      workbench_.printed.isSelfContained = true;
    }
  }

  void describeSources(Shader& shader) const {
    std::map<FileID, Shader::Source*> files;
    for (size_t token = 0; token < text_.size(); ++token) {
      const auto [file, isNew] = files.try_emplace(text_.position(token).first, nullptr);
      if (isNew) {
        file->second = &shader.sources[workbench_.fileOf(token)];
        file->second->heading = text_.headingOf(file->first);
      }
      file->second->tokens += text_.spelling(token) + " ";
    }
  }

  Unit& unit_;
  Survey survey_;
  SourceText text_;
  Workbench workbench_;
};

}  // namespace

Files printKernels(Program& program, std::vector<Finding>& /*findings*/) {
  std::vector<Shader> shaders;
  std::set<Path> paths;
  for (Unit& unit : program.units) {
    if (llvm::none_of(unit.kernels, [](const Kernel& each) { return each.whyCompiled.empty(); }))
      continue;
    Path path = Path(unit.path).replace_extension(".metal");
    while (!paths.insert(path).second) path.replace_filename(path.stem().string() + "_.metal");
    if (auto shader =
            UnitPrinter(program, unit, *unit.source->device()).print(path.generic_string())) {
      shaders.push_back(std::move(*shader));
    }
  }
  return layOut(shaders);
}

}  // namespace smelt::translate::metal
