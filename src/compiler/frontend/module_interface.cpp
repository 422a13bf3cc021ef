#include "compiler/frontend/module_interface.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/RecordLayout.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/NVPTXAddrSpace.h>

namespace smelt {
namespace {

namespace json = llvm::json;
using clang::QualType;

/// NumPy's letter for the kind of a number, or 0 for any other type.
char kindOf(QualType type) {
  const clang::RecordDecl* record = type->getAsRecordDecl();
  if (record != nullptr) return record->getName() == "__half" ? 'f' : 0;
  if (const clang::EnumDecl* names = type->getAsEnumDecl()) return kindOf(names->getIntegerType());
  if (type->isBooleanType()) return 'b';
  if (type->isIntegerType()) return type->isSignedIntegerType() ? 'i' : 'u';
  if (type->isPointerType() || type->isBFloat16Type()) return 'u';
  return type->isRealFloatingType() ? 'f' : 0;
}

/// Lists the numbers that a type is made of.
class Runs {
 public:
  explicit Runs(const clang::ASTContext& context) : context_(context) {}

  /// False for a type that is no plain sequence of numbers.
  bool add(QualType type, int64_t offset, int64_t count = 1) {
    if (const auto* array = context_.getAsConstantArrayType(type))
      return add(array->getElementType(), offset, count * array->getSExtSize());
    if (const auto* complex = type->getAs<clang::ComplexType>())
      return add(complex->getElementType(), offset, count * 2);
    const int64_t size = context_.getTypeSizeInChars(type).getQuantity();
    if (const char kind = kindOf(type)) {
      append({offset, kind, size, count});
      return true;
    }
    const clang::CXXRecordDecl* record = type->getAsCXXRecordDecl();
    if (record == nullptr || record->isUnion() || record->isDynamicClass()) return false;
    for (int64_t index = 0; index < count; ++index) {
      if (runs_.size() > mostRuns || !addMembers(*record, offset + (index * size))) return false;
    }
    return true;
  }

  [[nodiscard]] json::Array asJson() const {
    json::Array all;
    for (const auto& [offset, kind, size, count] : runs_)
      all.push_back(json::Array{offset, kind + std::to_string(size), count});
    return all;
  }

 private:
  struct Run {
    int64_t offset;
    char kind;
    int64_t size;
    int64_t count;
  };

  static constexpr size_t mostRuns = 4096;

  bool addMembers(const clang::CXXRecordDecl& record, int64_t offset) {
    const clang::ASTRecordLayout& layout = context_.getASTRecordLayout(&record);
    const auto addBase = [&](const clang::CXXBaseSpecifier& base) {
      const auto start = layout.getBaseClassOffset(base.getType()->getAsCXXRecordDecl());
      return add(base.getType(), offset + start.getQuantity());
    };
    const auto addField = [&](const clang::FieldDecl* field) {
      const auto start =
          context_.toCharUnitsFromBits(layout.getFieldOffset(field->getFieldIndex()));
      return !field->isBitField() && !field->getType()->isIncompleteType() &&
             add(field->getType(), offset + start.getQuantity());
    };
    return llvm::all_of(record.bases(), addBase) && llvm::all_of(record.fields(), addField);
  }

  void append(const Run& run) {
    if (!runs_.empty()) {
      Run& last = runs_.back();
      if (last.kind == run.kind && last.size == run.size &&
          last.offset + (last.size * last.count) == run.offset) {
        last.count += run.count;
        return;
      }
    }
    runs_.push_back(run);
  }

  const clang::ASTContext& context_;
  std::vector<Run> runs_;
};

json::Object describeType(QualType type, const clang::ASTContext& context) {
  const bool isSized = !type->isIncompleteType() && !type->isFunctionType();
  json::Object description{
      {"spelling", json::fixUTF8(type.getAsString(context.getPrintingPolicy()))},
      {"size", isSized ? context.getTypeSizeInChars(type).getQuantity() : 0},
      {"isConst", type.isConstant(context)},
      {"isScalar", isSized && kindOf(type) != 0}};
  if (Runs runs(context); isSized && runs.add(type, 0)) description["runs"] = runs.asJson();
  if (type->isPointerType()) description["pointee"] = describeType(type->getPointeeType(), context);
  return description;
}

json::Object describeName(const clang::NamedDecl& declaration, llvm::StringRef symbol) {
  clang::PrintingPolicy policy = declaration.getASTContext().getPrintingPolicy();
  policy.SuppressUnwrittenScope = true;
  std::string name;
  llvm::raw_string_ostream out(name);
  declaration.getNameForDiagnostic(out, policy, /*Qualified=*/true);
  return json::Object{{"name", json::fixUTF8(name)}, {"symbol", json::fixUTF8(symbol)}};
}

json::Object describeKernel(const clang::FunctionDecl& kernel, llvm::StringRef symbol) {
  const clang::ASTContext& context = kernel.getASTContext();
  const clang::FunctionDecl* definition = kernel.getDefinition();
  json::Array parameters;
  for (const clang::ParmVarDecl* parameter : (definition ? definition : &kernel)->parameters()) {
    QualType type = parameter->getType();
    if (type->isReferenceType()) type = context.getPointerType(type.getNonReferenceType());
    parameters.push_back(json::Object{{"name", parameter->getNameAsString()},
                                      {"type", describeType(type, context)}});
  }
  json::Object description = describeName(kernel, symbol);
  description["parameters"] = std::move(parameters);
  return description;
}

json::Object describeVariable(const clang::VarDecl& variable, llvm::StringRef symbol) {
  const clang::ASTContext& context = variable.getASTContext();
  QualType type = variable.getMostRecentDecl()->getType();
  json::Array shape;
  while (const auto* array = context.getAsConstantArrayType(type)) {
    shape.push_back(array->getSExtSize());
    type = array->getElementType();
  }
  json::Object description = describeName(variable, symbol);
  description["shape"] = std::move(shape);
  description["type"] = describeType(type, context);
  return description;
}

}  // namespace

std::string describeInterface(ClangPass& pass) {
  json::Array kernels;
  for (const llvm::Function& function : pass.module()) {
    if (function.isDeclaration()) continue;
    const auto* kernel =
        llvm::dyn_cast_or_null<clang::FunctionDecl>(pass.declarationOf(function.getName()));
    if (kernel != nullptr && kernel->hasAttr<clang::CUDAGlobalAttr>())
      kernels.push_back(describeKernel(*kernel, function.getName()));
  }
  json::Array variables;
  bool hasState = false;
  for (const llvm::GlobalVariable& global : pass.module().globals()) {
    if (global.isDeclaration() || global.hasAppendingLinkage() ||
        global.getAddressSpace() == llvm::NVPTXAS::ADDRESS_SPACE_SHARED) {
      continue;
    }
    const auto* variable =
        llvm::dyn_cast_or_null<clang::VarDecl>(pass.declarationOf(global.getName()));
    if (variable == nullptr) {
      hasState |= !global.isConstant();
    } else if (!variable->getType().isConstant(pass.context())) {
      hasState = true;
      variables.push_back(describeVariable(*variable, global.getName()));
    }
  }
  std::string text;
  llvm::raw_string_ostream(text) << json::Value(json::Object{{"kernels", std::move(kernels)},
                                                             {"variables", std::move(variables)},
                                                             {"hasState", hasState}});
  return text;
}

}  // namespace smelt
