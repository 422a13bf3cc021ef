// Pieces, and the declarations that functions need: structs, constants, typedefs and namespaces.
#include <clang/AST/DeclFriend.h>
#include <clang/Lex/MacroInfo.h>

#include "translate/metal/rewriter.h"

namespace smelt::translate::metal {
using namespace clang;

namespace {

const CXXRecordDecl* patternOf(const CXXRecordDecl* record) {
  const CXXRecordDecl* pattern = record->getTemplateInstantiationPattern();
  if (pattern == nullptr) pattern = record->getDefinition();
  return pattern != nullptr ? pattern : record;
}

/// Whether it comes from a template that has specialisations to choose among.
bool dependsOnExactArguments(const CXXRecordDecl& record) {
  const auto* instance = dyn_cast<ClassTemplateSpecializationDecl>(&record);
  if (instance == nullptr || record.isTemplated()) return false;
  const ClassTemplateDecl& generic = *instance->getSpecializedTemplate();
  return llvm::any_of(generic.specializations(), [&](const CXXRecordDecl* each) {
    return each->hasDefinition() &&
           patternOf(each)->getCanonicalDecl() != generic.getTemplatedDecl()->getCanonicalDecl();
  });
}

bool isLocal(const Decl& declaration) {
  return declaration.getParentFunctionOrMethod(/*LexicalParent=*/true) != nullptr;
}

/// The struct or enum that is defined in the middle of a declaration, as in `typedef struct {} T;`.
const TagDecl* embeddedIn(const Decl& declaration) {
  QualType type;
  if (const auto* alias = dyn_cast<TypedefNameDecl>(&declaration))
    type = alias->getUnderlyingType();
  if (const auto* value = dyn_cast<ValueDecl>(&declaration)) type = value->getType();
  const TagDecl* tag =
      type.isNull() ? nullptr : type->getPointeeOrArrayElementType()->getAsTagDecl();
  if (tag == nullptr || !tag->isCompleteDefinition() || isFromSystem(*tag)) return nullptr;
  const SourceManager& sources = declaration.getASTContext().getSourceManager();
  const bool isWithin =
      sources.isPointWithin(tag->getBeginLoc(), declaration.getBeginLoc(), declaration.getEndLoc());
  return isWithin ? tag : nullptr;
}

}  // namespace

std::string Workbench::fileOf(size_t token) const {
  return program.placeOf(text[token].getLocation(), context.getSourceManager()).file;
}

const std::string& Workbench::inventName(const Decl& declaration, const std::string& wanted) {
  auto& names = printed.inventedNames;
  if (names.contains(&declaration)) return names[&declaration];
  std::string name = wanted;
  for (unsigned number = 2;
       text.mentions(name) || llvm::is_contained(llvm::make_second_range(names), name); ++number) {
    name = wanted + std::to_string(number);
  }
  return names[&declaration] = name;
}

void Rewriter::refuse(SourceLocation location, const std::string& reason) {
  if (!workbench_.refusal) workbench_.refusal = {location, reason};
}

bool Rewriter::refuseIf(bool found, SourceLocation location, const std::string& reason) {
  if (found) refuse(location, reason);
  return found;
}

size_t Rewriter::tokenAt(SourceLocation location) {
  const std::optional<size_t> token = text_.find(location);
  refuseIf(!token, location, "it uses code that is not in the project's own files");
  return token.value_or(0);
}

Span Rewriter::spanOf(SourceRange range) {
  const size_t first = tokenAt(range.getBegin());
  return {first, std::max(first, tokenAt(range.getEnd()))};
}

Span Rewriter::spanOf(const Stmt& statement) {
  Span span = spanOf(statement.getSourceRange());
  if (!isa<Expr>(statement) && !text_.is(span.last, ";") && !isa<CompoundStmt>(statement) &&
      !text_.is(span.last, "}") && text_.is(span.last + 1, ";")) {
    ++span.last;
  }
  return span;
}

size_t Rewriter::startOf(const Decl& declaration) {
  const Decl* outer = declaration.getDescribedTemplate();
  return text_.startOfDeclaration(tokenAt((outer != nullptr ? *outer : declaration).getBeginLoc()));
}

std::string Rewriter::render(Span span) {
  return workbench_.refusal ? "" : text_.render(span, edits_, macros_);
}

Piece& Rewriter::addPiece(Span span, const std::string& text, Piece::Role role,
                          const std::string& version) {
  const std::string file = workbench_.fileOf(span.first);
  addMacros(file);
  const Piece::Key key{text_.position(span.first).second,
                       span.first - text_.startOfExpansion(span.first), version};
  const Piece piece{file, key, role, text_.marginsOf(span), text, needs_};
  Piece& known =
      workbench_.printed.pieces.try_emplace({2 * span.first + 1, file, key}, piece).first->second;
  known.needs.insert(needs_.begin(), needs_.end());
  refuseIf(known.text != text, text_[span.first].getLocation(),
           "a member of a class template needs other Metal code for each instantiation");
  return known;
}

/// One from the command line or a system header is defined in each file that uses it.
void Rewriter::addMacros(const std::string& file) {
  const SourceManager& sources = workbench_.context.getSourceManager();
  for (const auto& [name, macro] : std::exchange(macros_, {})) {
    const SourceLocation location = macro->getDefinitionLoc();
    Piece piece{.file = file, .key = {0, 0, " " + name}, .text = text_.definitionOf(*macro)};
    size_t order = 0;
    if (!sources.isInSystemHeader(location) &&
        sources.getFileEntryRefForID(sources.getFileID(location))) {
      piece.file = workbench_.program.placeOf(location, sources).file;
      piece.key = {sources.getFileOffset(location), 0, ""};
      piece.margins = text_.marginsOf(*macro);
      order = 2 * text_.countBefore(location);
      needs_.insert(piece.file);
    }
    workbench_.printed.pieces.try_emplace({order, piece.file, piece.key}, piece);
  }
}

/// Types that differ in CUDA, such as long and long long, may be one in Metal.
void Rewriter::claim(const std::string& signature, const NamedDecl& declaration) {
  refuseIf(
      workbench_.printed.signatures.emplace(signature, &declaration).first->second != &declaration,
      declaration.getLocation(),
      "two forms of " + declaration.getNameAsString() + " have the same types in Metal");
}

void Rewriter::dependOn(const Decl& declaration) {
  const size_t token = tokenAt(declaration.getLocation());
  // A template's arguments are declared where it is used.
  const bool comesLater = pattern_ != nullptr && pattern_->isTemplated() && token > whole_.last;
  if (!comesLater) needs_.insert(workbench_.fileOf(token));
}

/// Of a struct, it prints only the braces and what they need.
void Rewriter::require(const Decl& declaration) {
  if (workbench_.refusal || isLocal(declaration)) return;
  const auto* record = dyn_cast<CXXRecordDecl>(&declaration);
  const Decl& written = record != nullptr ? *patternOf(record) : declaration;
  dependOn(written);
  if (record != nullptr && dependsOnExactArguments(*record))
    claim(spell(workbench_.context.getCanonicalTagType(record)), *patternOf(record));
  if (workbench_.printed.declarations.insert(&written).second) {
    Rewriter(workbench_).printDeclaration(written);
  }
}

void Rewriter::requireEnclosing(const Decl& declaration) {
  const DeclContext* scope = declaration.getLexicalDeclContext();
  while (isa<LinkageSpecDecl>(scope)) scope = scope->getLexicalParent();
  if (scope->isTranslationUnit()) return;
  const auto& outer = *cast<Decl>(scope);
  require(outer);
  workbench_.printed.isSelfContained |= workbench_.fileOf(tokenAt(outer.getLocation())) !=
                                        workbench_.fileOf(tokenAt(declaration.getLocation()));
}

void Rewriter::requireFields(const CXXRecordDecl& record) {
  require(record);
  const CXXRecordDecl* definition = record.getDefinition();
  if (definition != nullptr && workbench_.printed.completeRecords.insert(definition).second) {
    Rewriter(workbench_).printFields(*definition);
  }
}

void Rewriter::printDeclaration(const Decl& declaration) {
  requireEnclosing(declaration);
  if (const auto* space = dyn_cast<NamespaceDecl>(&declaration)) return printNamespace(*space);
  if (const auto* record = dyn_cast<CXXRecordDecl>(&declaration)) return printRecord(*record);
  if (const auto* variable = dyn_cast<VarDecl>(&declaration)) return printConstant(*variable);
  const size_t first = startOf(declaration);
  const Span span{first, text_.next(first, ";")};
  if (const TagDecl* tag = embeddedIn(declaration)) return require(*tag);
  if (isa<EnumDecl>(declaration) && !isa<RecordDecl>(declaration.getDeclContext())) {
    const size_t brace = tokenAt(declaration.getEndLoc());
    refuseIf(!text_.is(first, "typedef") && brace + 1 != span.last, declaration.getLocation(),
             "an enum is defined together with a variable");
  }
  // That is one with `= default`.
  if (!isa<CXXConstructorDecl>(declaration)) rewriteMember(declaration);
  addPiece(span, render(span));
}

/// An unnamed namespace is left out, since each file is a library of its own.
void Rewriter::printNamespace(const NamespaceDecl& space) {
  if (space.isAnonymousNamespace()) return;
  const size_t name = tokenAt(space.getLocation());
  const size_t brace = tokenAt(space.getRBraceLoc());
  const std::string legal = text_.legalName(space.getName());
  addPiece({name - 1, name}, (space.isInline() ? "inline namespace " : "namespace ") + legal + " {",
           Piece::Role::Opens)
      .margins.startsLine = true;
  addPiece({brace, brace}, "}", Piece::Role::Closes, legal);
}

void Rewriter::printUsingDirective(const UsingDirectiveDecl& directive) {
  requireEnclosing(directive);
  const Span span = spanOf(directive.getSourceRange());
  addPiece({span.first, span.last + 1}, render({span.first, span.last + 1}));
}

void Rewriter::printRecord(const CXXRecordDecl& record) {
  if (const auto* special = dyn_cast<ClassTemplateSpecializationDecl>(&record)) {
    require(*special->getSpecializedTemplate()->getTemplatedDecl());
    if (const ASTTemplateArgumentListInfo* arguments = special->getTemplateArgsAsWritten()) {
      for (const TemplateArgumentLoc& each : arguments->arguments()) rewriteArgument(each);
    }
  }
  refuseIf(record.getQualifier() != std::nullopt, record.getLocation(),
           "a struct is defined outside its scope");
  for (const TagDecl* each : record.redecls()) {
    if (isFromSystem(*each) || each->getFriendObjectKind() != Decl::FOK_None) continue;
    rewriteTemplateParameters(*each);
    rewriteAlignment(*each);
    const size_t first = startOf(*each);
    if (each->isThisDeclarationADefinition()) {
      const Span braces = spanOf(each->getBraceRange());
      const Span end{braces.last, text_.next(braces.last + 1, ";")};
      refuseIf(text_.mentions(end, "*") ||
                   (end.last > end.first + 1 && !isa<RecordDecl>(each->getDeclContext()) &&
                    !text_.is(first, "typedef")),
               each->getLocation(), "a struct is defined together with a variable or a pointer");
      addPiece({first, braces.first}, render({first, braces.first}), Piece::Role::Opens);
      addPiece(end, render(end), Piece::Role::Closes);
    } else if (const size_t name = tokenAt(each->getLocation()); text_.is(name + 1, ";")) {
      requireEnclosing(*each);
      addPiece({first, name + 1}, render({first, name + 1}));
    }
  }
  if (!record.hasDefinition()) return;
  refuseIf(record.getNumBases() != 0, record.getLocation(), "Metal has no derived classes");
  for (const Decl* member : record.decls()) {
    const auto* friendship = dyn_cast<FriendDecl>(member);
    refuseIf(friendship != nullptr && friendship->getFriendType() != nullptr, member->getLocation(),
             "it uses a class with a friend class");
    if (!isa<AccessSpecDecl>(member)) continue;
    const Span label = spanOf(member->getSourceRange());
    addPiece(label, render(label), Piece::Role::Opens);
  }
}

void Rewriter::checkRecord(const CXXRecordDecl& record) {
  const std::string name = "'" + record.getNameAsString() + "'";
  const SourceLocation location = record.getLocation();
  refuseIf(record.isDynamicClass(), location, "Metal has no virtual functions");
  refuseIf(record.getNumBases() != 0, location, "Metal has no derived classes");
  refuseIf(!record.isTriviallyCopyable(), location, "copying or destroying " + name + " runs code");
  refuseIf(record.hasAttr<PackedAttr>() || record.hasAttr<MaxFieldAlignmentAttr>(), location,
           name + " is packed");
  for (const FieldDecl* field : record.fields()) {
    refuseIf(field->isBitField() || field->hasAttr<PackedAttr>(), field->getLocation(),
             name + " has packed fields or bit-fields");
    refuseIf(field->getType()->isReferenceType(), field->getLocation(),
             name + " holds a reference");
    check(field->getType(), field->getLocation(), /*isInMemory=*/true);
  }
}

void Rewriter::printFields(const CXXRecordDecl& record) {
  checkRecord(record);
  if (workbench_.refusal || isLocal(record)) return;
  for (const CXXConstructorDecl* each : patternOf(&record)->ctors()) {
    if (each->isDefaultConstructor() && each->isExplicitlyDefaulted()) require(*each);
  }
  std::map<size_t, bool> groups;  // Whether those that begin at a token are pointers.
  for (const FieldDecl* field : record.fields()) {
    if (field->isAnonymousStructOrUnion() || embeddedIn(*field) != nullptr) continue;
    rewriteMember(*field);
    const bool isPointer = field->getType()->getBaseElementTypeUnsafe()->isPointerType();
    const size_t first = startOf(*field);
    refuseIf(groups.emplace(first, isPointer).first->second != isPointer, field->getLocation(),
             "a pointer and a value are declared together in a struct");
  }
  for (const size_t first : llvm::make_first_range(groups)) {
    const Span span{first, text_.next(first, ";")};
    addPiece(span, render(span));
  }
  const TypedefNameDecl* alias = record.getTypedefNameForAnonDecl();
  const StringRef name = alias != nullptr ? alias->getName() : record.getName();
  if (groups.empty() || name.empty() || isa<ClassTemplateSpecializationDecl>(record) ||
      !record.getDeclContext()->getRedeclContext()->isFileContext()) {
    return;
  }
  const size_t end = text_.next(tokenAt(record.getBraceRange().getEnd()) + 1, ";");
  const CharUnits size =
      workbench_.context.getTypeSizeInChars(workbench_.context.getCanonicalTagType(&record));
  addPiece({end, end},
           "static_assert(sizeof(" + text_.legalName(name) +
               ") == " + std::to_string(size.getQuantity()) + ", \"the host's layout\");",
           Piece::Role::Closes)
      .margins = {};
}

void Rewriter::printConstant(const VarDecl& variable) {
  const SourceLocation location = variable.getLocation();
  if (refuseIf(!variable.hasInit() || isa<VarTemplateSpecializationDecl>(variable) ||
                   variable.isOutOfLine(),
               location, "the value of '" + variable.getNameAsString() + "' is not known here")) {
    return;
  }
  const size_t first = startOf(variable);
  const Span span{first, text_.next(first, ";")};
  const Span specifiers{first, tokenAt(location)};
  for (const Decl* sibling : variable.getLexicalDeclContext()->noload_decls()) {
    const auto* each = dyn_cast<VarDecl>(sibling);
    if (each == nullptr || each->getBeginLoc() != variable.getBeginLoc()) continue;
    refuseIf(holdsPointer(each->getType()) || each->getType()->isReferenceType() ||
                 embeddedIn(*each) != nullptr || !each->hasConstantInitialization(),
             location, "the constant '" + each->getNameAsString() + "' is not a plain value");
    workbench_.printed.declarations.insert(each);
    rewriteMember(*each);
  }
  for (const char* word : {"inline", "static", "extern", "const", "constexpr"}) {
    eraseWord(specifiers, word);
  }
  const char* start = variable.isStaticDataMember() ? "static constant " : "constant ";
  const bool isNumber = variable.getType()->isScalarType();
  addPiece(span, start + std::string(isNumber || variable.isConstexpr() ? "constexpr " : "") +
                     render(span));
}

void Rewriter::rewriteAlignment(const Decl& declaration) {
  for (const AlignedAttr* each : declaration.specific_attrs<AlignedAttr>()) {
    if (each->isInherited()) continue;
    if (each->isAlignmentExpr()) {
      visitConstant(each->getAlignmentExpr());
    } else {
      rewriteType(each->getAlignmentType()->getTypeLoc());
    }
  }
}

/// A field, a constant, a typedef or an enum, wherever it is declared.
void Rewriter::rewriteMember(const Decl& declaration) {
  rewriteAlignment(declaration);
  if (const auto* value = dyn_cast<DeclaratorDecl>(&declaration)) {
    check(value->getType(), value->getLocation());
    qualify(value->getTypeSourceInfo()->getTypeLoc(), Space::Device);
    const auto* field = dyn_cast<FieldDecl>(value);
    const Expr* first = field ? field->getInClassInitializer() : cast<VarDecl>(value)->getInit();
    visitConstant(first);
    // Clang instantiates an initialiser only when it is used. One of a single token needs no edit.
    refuseIf(field && field->hasInClassInitializer() && first == nullptr &&
                 !text_.is(tokenAt(field->getLocation()) + 3, ";"),
             value->getLocation(), "a field of a class template has an initialiser");
  } else if (const auto* alias = dyn_cast<TypedefNameDecl>(&declaration)) {
    check(alias->getUnderlyingType(), alias->getLocation());
    qualify(alias->getTypeSourceInfo()->getTypeLoc(), Space::Device);
  } else if (const auto* list = dyn_cast<EnumDecl>(&declaration)) {
    if (const TypeSourceInfo* base = list->getIntegerTypeSourceInfo())
      rewriteType(base->getTypeLoc());
    for (const EnumConstantDecl* each : list->enumerators()) visitConstant(each->getInitExpr());
  } else {
    refuse(declaration.getLocation(),
           std::string("it has a declaration of a kind that is not translated (") +
               declaration.getDeclKindName() + ")");
  }
}

void Rewriter::rewriteTemplateParameters(const Decl& declaration) {
  llvm::SmallVector<const TemplateParameterList*> lists{declaration.getDescribedTemplateParams()};
  if (const auto* function = dyn_cast<FunctionDecl>(&declaration)) {
    for (unsigned index = 0; index < function->getNumTemplateParameterLists(); ++index) {
      lists.push_back(function->getTemplateParameterList(index));
    }
  }
  for (const TemplateParameterList* list : llvm::make_filter_range(lists, std::identity())) {
    for (const NamedDecl* parameter : *list) {
      const auto* type = dyn_cast<TemplateTypeParmDecl>(parameter);
      const auto* value = dyn_cast<NonTypeTemplateParmDecl>(parameter);
      refuseIf(parameter->isParameterPack() || (type == nullptr && value == nullptr) ||
                   (type != nullptr && type->hasTypeConstraint()) || list->getRequiresClause(),
               parameter->getLocation(), "a template takes more than plain types and values");
      if (value != nullptr) rewriteType(value->getTypeSourceInfo()->getTypeLoc());
      if (value != nullptr && value->hasDefaultArgument() &&
          !value->defaultArgumentWasInherited()) {
        rewriteArgument(value->getDefaultArgument());
      }
      if (type != nullptr && type->hasDefaultArgument() && !type->defaultArgumentWasInherited()) {
        rewriteArgument(type->getDefaultArgument());
      }
    }
  }
}

}  // namespace smelt::translate::metal
