// Teaches Clang MSL's attributes, and reads the kernels' signatures from them.
#include <set>

#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/GlobalDecl.h>
#include <clang/Sema/ParsedAttr.h>
#include <clang/Sema/Sema.h>

#include "shader/abi.h"
#include "shader/compiler/dialect.h"

namespace standin::shader::compiler {
namespace {

using clang::LangAS;

constexpr const char* bufferAttribute = "buffer";
// `threadgroup` is a macro for this keyword, inside an attribute too.
constexpr const char* threadgroupAttribute = "__local";
constexpr const char* constantAttribute = "function_constant";
constexpr const char* limitAttribute = "max_total_threads_per_threadgroup";
constexpr const char* kernelAttribute = "kernel";
constexpr const char* memberAttribute = "id";

// Keeps each attribute as an annotation of the same name.
class MetalAttribute : public clang::ParsedAttrInfo {
 public:
  MetalAttribute() {
    OptArgs = 1;
    for (const char* name : {bufferAttribute, threadgroupAttribute, constantAttribute,
                             limitAttribute, kernelAttribute, memberAttribute}) {
      spellings_.push_back({clang::ParsedAttr::AS_CXX11, name});
    }
    for (const char* name : abi::builtinNames) {
      spellings_.push_back({clang::ParsedAttr::AS_CXX11, name});
    }
    Spellings = spellings_;
  }

  AttrHandling handleDeclAttribute(clang::Sema& sema, clang::Decl* declaration,
                                   const clang::ParsedAttr& attribute) const override {
    const llvm::StringRef name = attribute.getAttrName()->getName();
    const bool takesNumber =
        name != kernelAttribute && !llvm::is_contained(abi::builtinNames, name);
    clang::Expr* number = numberOf(sema, attribute);
    if (!appliesTo(name, *declaration) || takesNumber != (number != nullptr)) {
      reportError(sema.Context, attribute.getLoc(),
                  "attribute is misplaced or has wrong arguments");
      return AttributeNotApplied;
    }
    if (name == kernelAttribute) {
      declaration->addAttr(clang::DeviceKernelAttr::CreateImplicit(sema.Context));
      return AttributeApplied;
    }
    // It has no initialiser, which Clang allows only in a declaration.
    if (auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration);
        variable && variable->isFileVarDecl()) {
      variable->setStorageClass(clang::SC_Extern);
      variable->setType(variable->getType().withConst());
    }
    declaration->addAttr(clang::AnnotateAttr::CreateImplicit(
        sema.Context, name, &number, takesNumber ? 1 : 0, attribute.getRange()));
    return AttributeApplied;
  }

 private:
  static bool appliesTo(llvm::StringRef name, const clang::Decl& declaration) {
    if (name == kernelAttribute || name == limitAttribute) {
      return llvm::isa<clang::FunctionDecl>(declaration);
    }
    if (name == memberAttribute) return llvm::isa<clang::FieldDecl>(declaration);
    if (llvm::isa<clang::ParmVarDecl>(declaration)) return name != constantAttribute;
    const auto* variable = llvm::dyn_cast<clang::VarDecl>(&declaration);
    return variable != nullptr && variable->isFileVarDecl() && name != bufferAttribute;
  }

  // The argument, folded as an annotation needs it. Null unless it is a constant integer.
  static clang::Expr* numberOf(clang::Sema& sema, const clang::ParsedAttr& attribute) {
    if (attribute.getNumArgs() != 1) return nullptr;
    clang::Expr* number = attribute.isArgExpr(0) ? attribute.getArgAsExpr(0) : nullptr;
    if (number == nullptr) {
      auto* named = llvm::dyn_cast_or_null<clang::ValueDecl>(
          sema.LookupSingleName(sema.getCurScope(), attribute.getArgAsIdent(0)->getIdentifierInfo(),
                                attribute.getLoc(), clang::Sema::LookupOrdinaryName));
      if (named == nullptr) return nullptr;
      number = sema.BuildDeclRefExpr(named, named->getType(), clang::VK_LValue, attribute.getLoc());
    }
    clang::Expr::EvalResult result;
    if (number->isValueDependent() || !number->EvaluateAsInt(result, sema.Context)) return nullptr;
    return clang::ConstantExpr::Create(sema.Context, number, result.Val);
  }

  std::vector<Spelling> spellings_;
};

const clang::ParsedAttrInfoRegistry::Add<MetalAttribute> registration("metal", "");

uint32_t numberIn(const clang::AnnotateAttr& attribute) {
  return llvm::cast<clang::ConstantExpr>(*attribute.args_begin())
      ->getResultAsAPSInt()
      .getLimitedValue(UINT32_MAX);
}

const clang::AnnotateAttr* findNote(const clang::Decl& declaration, llvm::StringRef start) {
  for (const auto* note : declaration.specific_attrs<clang::AnnotateAttr>()) {
    if (note->getAnnotation().starts_with(start)) return note;
  }
  return nullptr;
}

class SignatureReader {
 public:
  SignatureReader(clang::ASTContext& context, clang::CodeGenerator& generator)
      : context_(context), generator_(generator) {}

  void read(const clang::DeclContext& scope) {
    for (const clang::Decl* declaration : scope.noload_decls()) {
      if (const auto* inner = llvm::dyn_cast<clang::NamespaceDecl>(declaration)) read(*inner);
      if (const auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration)) {
        if (findNote(*variable, constantAttribute) != nullptr) {
          readConstant(*variable);
        } else if (variable->hasAttr<clang::AnnotateAttr>()) {
          readGlobal(*variable);
        }
      }
      if (const auto* generic = llvm::dyn_cast<clang::FunctionTemplateDecl>(declaration)) {
        for (const clang::FunctionDecl* each : generic->specializations()) {
          if (isKernel(*each) && generic->isThisDeclarationADefinition()) readKernel(*each);
        }
      }
      const auto* function = llvm::dyn_cast<clang::FunctionDecl>(declaration);
      if (function != nullptr && isKernel(*function) && function->isThisDeclarationADefinition()) {
        readKernel(*function);
      }
    }
  }

  Signatures take() { return std::move(signatures_); }

 private:
  void require(bool holds, const clang::Decl& declaration, const std::string& message) {
    if (!holds) reportError(context_, declaration.getLocation(), message);
  }

  static std::pair<clang::QualType, unsigned> lanesOf(clang::QualType type) {
    const auto* vector = type->getAs<clang::VectorType>();
    if (vector == nullptr) return {type.getCanonicalType().getUnqualifiedType(), 1};
    return {vector->getElementType().getCanonicalType(), vector->getNumElements()};
  }

  void readConstant(const clang::VarDecl& variable) {
    const uint32_t index = numberIn(*variable.getAttr<clang::AnnotateAttr>());
    const auto [element, lanes] = lanesOf(variable.getType());
    require(element->isArithmeticType() && !variable.hasInit(), variable,
            "a function constant is a scalar or a vector, with no initialiser");
    require(index <= UINT16_MAX && constantIndices_.insert(index).second, variable,
            "the function constant's index is out of range or already in use");
    std::string type = element.getAsString(context_.getPrintingPolicy());
    if (llvm::StringRef rest = type; rest.consume_front("unsigned ")) type = "u" + rest.str();
    if (lanes > 1) type += std::to_string(lanes);
    const auto bytes = static_cast<uint32_t>(context_.getTypeSize(variable.getType()) / 8);
    signatures_.constants.push_back({{variable.getNameAsString(), index, type, bytes},
                                     generator_.GetMangledName(&variable).str()});
  }

  void readGlobal(const clang::VarDecl& variable) {
    taken_.clear();
    positionLanes_ = 0;
    require(!variable.hasInit(), variable, "an input has no initialiser");
    signatures_.globals.push_back(
        {readParameter(variable), generator_.GetMangledName(&variable).str()});
  }

  void readKernel(const clang::FunctionDecl& function) {
    KernelSignature kernel{.name = function.getQualifiedNameAsString(),
                           .symbol = generator_.GetMangledName(&function).str()};
    if (const auto* name = findNote(function, "host_name ")) {
      kernel.name = name->getAnnotation().split(' ').second;
    }
    require(kernelNames_.insert(kernel.name).second, function, "another kernel has the same name");
    if (const auto* limit = findNote(function, limitAttribute)) {
      kernel.maxTotalThreads = numberIn(*limit);
      require(kernel.maxTotalThreads > 0, function, "the limit on threads must be positive");
    }
    taken_.clear();
    positionLanes_ = 0;
    for (const clang::ParmVarDecl* parameter : function.parameters()) {
      kernel.parameters.push_back(readParameter(*parameter));
    }
    for (auto [declaration, parameter] : llvm::zip(function.parameters(), kernel.parameters)) {
      uint32_t& index = parameter.argument.index;
      if (!declaration->hasAttr<clang::AnnotateAttr>()) {
        while (!taken_.emplace(parameter.kind, index).second) ++index;
      }
      require(index < bufferSlots, *declaration, "the index is out of range: 30 is the last");
    }
    signatures_.kernels.push_back(std::move(kernel));
  }

  Parameter readParameter(const clang::VarDecl& declaration) {
    const auto attributes = llvm::to_vector(declaration.specific_attrs<clang::AnnotateAttr>());
    require(attributes.size() <= 1, declaration, "a kernel argument has one attribute");
    if (attributes.empty()) return readMemory(declaration);

    const llvm::StringRef name = attributes.front()->getAnnotation();
    const auto* builtin = llvm::find(abi::builtinNames, name);
    Parameter parameter;
    if (builtin != abi::builtinNames.end()) {
      parameter = {Parameter::Builtin, {.index = uint32_t(builtin - abi::builtinNames.begin())}};
      checkBuiltin(declaration, parameter.argument.index);
    } else {
      parameter = readMemory(declaration);
      parameter.argument.index = numberIn(*attributes.front());
      require((name == bufferAttribute) == (parameter.kind == Parameter::Buffer), declaration,
              "the argument's address space does not suit its attribute");
    }
    require(taken_.emplace(parameter.kind, parameter.argument.index).second, declaration,
            "another argument has the same attribute");
    return parameter;
  }

  Parameter readMemory(const clang::VarDecl& declaration) {
    const clang::QualType pointee = declaration.getType()->getPointeeType();
    if (pointee.isNull()) {
      require(false, declaration,
              "a kernel argument is a pointer, a reference or a built-in input");
      return {};
    }
    Parameter parameter{pointee.getAddressSpace() == LangAS::opencl_local ? Parameter::Threadgroup
                                                                          : Parameter::Buffer,
                        {.name = declaration.getNameAsString()}};
    if (!pointee->isIncompleteType()) {
      parameter.argument.bytes = context_.getTypeSize(pointee) / 8;
      parameter.argument.alignment = context_.getTypeAlign(pointee) / 8;
    }
    return parameter;
  }

  void checkBuiltin(const clang::VarDecl& declaration, uint32_t builtin) {
    const auto [element, lanes] = lanesOf(declaration.getType());
    const bool isScalar = builtin >= abi::firstScalarBuiltin;
    require((element == context_.UnsignedIntTy || element == context_.UnsignedShortTy) &&
                lanes <= (isScalar ? 1 : 3),
            declaration, std::string("the type is not valid for ") + abi::builtinNames[builtin]);
    if (isScalar) return;
    require(positionLanes_ == 0 || positionLanes_ == lanes, declaration,
            "positions and sizes must all have the same number of dimensions");
    positionLanes_ = lanes;
  }

  clang::ASTContext& context_;
  clang::CodeGenerator& generator_;
  Signatures signatures_;
  std::set<uint32_t> constantIndices_;
  std::set<std::string> kernelNames_;
  // Of the kernel being read.
  std::set<std::pair<Parameter::Kind, uint32_t>> taken_;
  unsigned positionLanes_ = 0;
};

}  // namespace

bool isKernel(const clang::FunctionDecl& function) {
  return function.hasAttr<clang::DeviceKernelAttr>() ||
         findNote(function, kernelAttribute) != nullptr;
}

Signatures readSignatures(clang::ASTContext& context, clang::CodeGenerator& generator) {
  SignatureReader reader(context, generator);
  reader.read(*context.getTranslationUnitDecl());
  return reader.take();
}

}  // namespace standin::shader::compiler
