#include "compiler/frontend/repairs.h"

#include <cstring>

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/Expr.h>
#include <clang/Basic/DiagnosticParse.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include "compiler/frontend/token_edits.h"

namespace smelt {
namespace {

namespace diag = clang::diag;
namespace tok = clang::tok;

class Repair {
 public:
  Repair(const DiagnosticLog::Error& error, size_t index, const RefusedSource& source,
         TokenEdits& edits)
      : error_(error), index_(index), source_(source), edits_(edits) {}

  /// `template void kernel<int>(int*);` need not repeat its template's execution spaces.
  bool addSpaces() {
    const clang::FunctionDecl* pattern =
        notedAmong(source_.functions, diag::note_cuda_ovl_candidate_target_mismatch);
    if (pattern == nullptr) return false;
    size_t keyword = index_;
    while (keyword > 0 && (!is(keyword, tok::kw_template) || is(keyword - 1, tok::coloncolon))) {
      --keyword;
    }
    const std::string spaces = pattern->hasAttr<clang::CUDAGlobalAttr>() ? "global"
                               : pattern->hasAttr<clang::CUDAHostAttr>() ? "host, device"
                                                                         : "device";
    edits_.addAfter(keyword, "__attribute__((" + spaces + "))");
    return true;
  }

  /// Arithmetic on a pointer to void counts bytes.
  bool countBytes() {
    const clang::RecoveryExpr* operation = faultyOperation(&clang::Type::isVoidPointerType);
    if (operation == nullptr) return false;
    const bool assigns =
        is(index_, tok::plusequal, tok::minusequal, tok::plusplus, tok::minusminus);
    int pointers = 0;
    std::string constness;
    for (const clang::Expr* operand : operation->subExpressions()) {
      const clang::QualType type = operand->getType();
      if (!type->isVoidPointerType()) continue;
      constness = type->getPointeeType().getQualifiers().getAsString();
      cast(*operand, constness + (assigns ? " char*&" : " char*"));
      ++pointers;
    }
    if (pointers == 1 && !assigns) cast(*operation, constness + " void*");
    return true;
  }

  /// `(int)pointer` keeps the low bits. In a template the operand need not always be a pointer.
  bool truncatePointer() {
    const auto around = source_.definitionsAround(error_.place);
    if (!is(index_, tok::l_paren) || llvm::any_of(around, std::mem_fn(&clang::Decl::isTemplated))) {
      return false;
    }
    size_t end = index_ + 1;
    while (!is(end, tok::l_paren, tok::r_paren, tok::eof)) ++end;
    if (is(end, tok::r_paren)) edits_.addAfter(end, "(unsigned long)");
    return is(end, tok::r_paren);
  }

  /// In `float (*rows)[n] = (float (*)[n])data;` Clang takes the two types to differ.
  bool matchRowPointer() {
    for (const clang::VarDecl* variable : source_.variablySized) {
      const auto* value = llvm::dyn_cast_or_null<clang::RecoveryExpr>(variable->getInit());
      if (variable->getLocation() != error_.place || value == nullptr) continue;
      if (value->subExpressions().size() == 1)
        return castRows(*value->subExpressions()[0], *variable);
    }
    return false;
  }

  /// The same, in an assignment.
  bool matchAssignedRows() {
    const clang::RecoveryExpr* assignment = faultyOperation(&clang::Type::isVariablyModifiedType);
    if (assignment == nullptr || assignment->subExpressions().size() != 2) return false;
    const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(assignment->subExpressions()[0]);
    return name != nullptr && llvm::is_contained(source_.variablySized, name->getDecl()) &&
           castRows(*assignment->subExpressions()[1], *name->getDecl());
  }

  /// `int counts[n] = {0};` becomes three variables: the array, a pointer whose initialiser clears
  /// it, and one that takes the list.
  bool clearArray() {
    const auto found = std::ranges::find(source_.variablySized, edits_.placeOf(index_ - 2),
                                         &clang::Decl::getLocation);
    if (found == source_.variablySized.end()) return false;
    const clang::ASTContext& context = (*found)->getASTContext();
    size_t list = index_;
    while (!is(list, tok::l_brace, tok::semi, tok::eof)) ++list;
    if (!context.getBaseElementType((*found)->getType()).isPODType(context) || !isJustZero(list)) {
      return false;
    }
    edits_.addBefore(
        is(list - 1, tok::equal) ? list - 1 : list,
        llvm::formatv(
            ", *{0} {2} = (decltype({0}))__builtin_memset({1}, false, sizeof {1}), {0}_list[] {2}",
            "__smelt_cleared_" + std::to_string(list), (*found)->getName(),
            "__attribute__((unused))"));
    return true;
  }

  /// `template class Box<T>;` may have __host__ __device__ members that only the host can run. Made
  /// extern, it gives the device only those that kernels call.
  bool instantiateOnDemand() {
    if (!source_.isDevice) return false;
    for (const DiagnosticLog::Remark& note : error_.notes) {
      if (note.id != diag::note_template_member_function_here) continue;
      size_t start = edits_.indexOf(note.place).value_or(0);
      while (start > 0 && is(start, tok::identifier, tok::coloncolon)) --start;
      if (is(start, tok::kw_class, tok::kw_struct) && is(start - 1, tok::kw_template)) {
        if (!edits_.hasTextBefore(start - 1)) edits_.addBefore(start - 1, "extern");
        return true;
      }
    }
    return false;
  }

  /// `main() {...}` returns an int.
  bool typeMain() {
    const auto isMain = [&](const clang::FunctionDecl* function) {
      return function->getLocation() == error_.place && function->isMain();
    };
    if (llvm::none_of(source_.functions, isMain)) return false;
    edits_.addBefore(index_, "int");
    return true;
  }

  /// `kernel<<<{x, y}, 32>>>` makes a dim3.
  bool nameExtent() {
    size_t start = index_;
    while (start > 0 && !is(start, tok::lesslessless, tok::greatergreatergreater, tok::semi)) {
      --start;
    }
    if (!is(index_, tok::l_brace) || !is(start, tok::lesslessless)) return false;
    edits_.addBefore(index_, "::dim3");
    return true;
  }

  /// `extern const dim3 blockDim;` only repeats what nvcc's headers say.
  bool passOverRedeclaration() {
    const clang::VarDecl* builtin = notedAmong(source_.builtins, diag::note_previous_declaration);
    if (builtin == nullptr) return false;
    edits_.addBefore(index_, "__smelt_unused_" + builtin->getNameAsString() + "; using ::");
    return true;
  }

 private:
  bool is(size_t index, auto... kinds) const { return ((edits_.kindOf(index) == kinds) || ...); }

  /// Whether a list is one zero, in any number of braces.
  bool isJustZero(size_t list) const {
    size_t number = list;
    while (is(number, tok::l_brace)) ++number;
    for (size_t depth = 1; depth <= number - list; ++depth) {
      if (!is(number + depth, tok::r_brace)) return false;
    }
    if (!is(number, tok::numeric_constant)) return false;
    const char* text = source_.sources.getCharacterData(edits_.placeOf(number));
    return !llvm::isAlnum(text[std::strspn(text, "0.fFuUlL")]);
  }

  /// The declaration that a note of this kind points at.
  template <class Declaration>
  const Declaration* notedAmong(const std::vector<const Declaration*>& all, unsigned kind) const {
    const auto note = std::ranges::find(error_.notes, kind, &DiagnosticLog::Remark::id);
    if (note == error_.notes.end()) return nullptr;
    const auto found = std::ranges::find(all, note->place, &clang::Decl::getLocation);
    return found == all.end() ? nullptr : *found;
  }

  /// What the error's operand belongs to. There is none if only an instantiation is at fault.
  const clang::RecoveryExpr* faultyOperation(bool (clang::Type::*isOfKind)() const) const {
    const auto isOperand = [&](const clang::Expr* part) {
      return part->getSourceRange() == error_.operand && (*part->getType().*isOfKind)();
    };
    for (const clang::RecoveryExpr* expression : source_.faultyExpressions) {
      if (llvm::any_of(expression->subExpressions(), isOperand)) return expression;
    }
    return nullptr;
  }

  bool castRows(const clang::Expr& value, const clang::ValueDecl& pointer) {
    if (!value.getType()->isVariablyModifiedType()) return false;
    cast(value, "decltype(" + pointer.getNameAsString() + ")");
    return true;
  }

  void cast(const clang::Expr& value, const std::string& type) {
    const std::optional<size_t> first = edits_.indexOf(value.getBeginLoc());
    const std::optional<size_t> last = edits_.indexOf(value.getEndLoc());
    if (!first || !last) return;
    edits_.addBefore(*first, "((" + type + ")(");
    edits_.addAfter(*last, "))");
  }

  const DiagnosticLog::Error& error_;
  size_t index_;
  const RefusedSource& source_;
  TokenEdits& edits_;
};

}  // namespace

RefusedSource::RefusedSource(clang::ASTContext& context)
    : sources(context.getSourceManager()), isDevice(context.getLangOpts().CUDAIsDevice) {
  DynamicRecursiveASTVisitorBase::TraverseAST(context);
}

std::vector<const clang::FunctionDecl*> RefusedSource::definitionsAround(
    clang::SourceLocation place) const {
  const auto precedes = [&](clang::SourceLocation other) {
    return place.isValid() && other.isValid() && sources.isBeforeInTranslationUnit(other, place);
  };
  std::vector<const clang::FunctionDecl*> found;
  for (const clang::FunctionDecl* function : functions) {
    const clang::Stmt* body =
        function->doesThisDeclarationHaveABody() ? function->getBody() : nullptr;
    if (body != nullptr && precedes(function->getLocation()) && !precedes(body->getEndLoc())) {
      found.push_back(function);
    }
  }
  return found;
}

bool RefusedSource::VisitFunctionDecl(clang::FunctionDecl* function) {
  if (function->getParentFunctionOrMethod() == nullptr) functions.push_back(function);
  return true;
}

bool RefusedSource::VisitVarDecl(clang::VarDecl* variable) {
  const clang::QualType type = variable->getType();
  if (variable->isLocalVarDecl() && !type->isDependentType() && !type->isReferenceType() &&
      type.isDestructedType() == clang::QualType::DK_none) {
    plainLocals.insert(variable->getLocation());
  }
  if (type->isVariablyModifiedType()) variablySized.push_back(variable);
  const clang::RecordDecl* record = variable->isFileVarDecl() ? type->getAsRecordDecl() : nullptr;
  if (record != nullptr && record->getName() == "__smelt_" + variable->getNameAsString()) {
    builtins.push_back(variable);
  }
  return true;
}

bool RefusedSource::VisitDeclRefExpr(clang::DeclRefExpr* reference) {
  if (llvm::is_contained(builtins, reference->getDecl()) &&
      !sources.isInSystemHeader(reference->getLocation())) {
    builtinUses.push_back(reference);
  }
  return true;
}

bool RefusedSource::VisitRecoveryExpr(clang::RecoveryExpr* expression) {
  faultyExpressions.push_back(expression);
  return true;
}

bool repairError(const DiagnosticLog::Error& error, size_t index, const RefusedSource& source,
                 TokenEdits& edits) {
  Repair repair(error, index, source, edits);
  switch (error.id) {
    case diag::err_explicit_instantiation_not_known:
      return repair.addSpaces();
    case diag::err_typecheck_pointer_arith_void_type:
      return repair.countBytes();
    case diag::err_bad_reinterpret_cast_small_int:
      return repair.truncatePointer();
    case diag::err_init_conversion_failed:
      return repair.matchRowPointer();
    case diag::err_typecheck_convert_incompatible_pointer:
      return repair.matchAssignedRows();
    case diag::err_variable_object_no_init:
      return repair.clearArray();
    case diag::err_ref_bad_target:
    case diag::err_cuda_device_exceptions:
      return repair.instantiateOnDemand();
    case diag::err_missing_type_specifier:
      return repair.typeMain();
    case diag::err_expected_expression:
      return repair.nameExtent();
    case diag::err_redeclaration_different_type:
      return repair.passOverRedeclaration();
    default:
      return false;
  }
}

bool convertBuiltins(const RefusedSource& source, TokenEdits& edits) {
  std::map<size_t, bool> isExtent;
  for (const clang::DeclRefExpr* use : source.builtinUses) {
    const std::optional<size_t> index = edits.indexOf(use->getLocation());
    if (index && edits.kindOf(*index + 1) != tok::period) {
      isExtent[*index] = use->getDecl()->getName().ends_with("Dim");
    }
  }
  for (const auto& [index, extent] : isExtent) {
    edits.addAfter(index, extent ? ".operator ::dim3()" : ".operator ::uint3()");
  }
  return !isExtent.empty();
}

}  // namespace smelt
