// Collects changes to the text of the files that one unit reads.
#pragma once

#include <map>
#include <set>
#include <string>

#include <clang/AST/ASTContext.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>

#include "translate/objc/adapter.h"
#include "translate/symbols.h"

namespace smelt::translate::objc {

/// Unless a comment says otherwise, locations are where the text is spelt, and a range ends before
/// its `end`. A macro is changed in its definition, and so for all its uses.
class Editor {
 public:
  Editor(const Program& program, const Unit& unit)
      : program(program),
        unit(unit),
        context(unit.source->host().context()),
        sources(context.getSourceManager()) {}

  /// Leaves the system's headers alone.
  void replace(clang::SourceLocation begin, clang::SourceLocation end, std::string text) {
    add(result.edits, begin, end, std::move(text));
  }
  void insert(clang::SourceLocation at, std::string text) { replace(at, at, std::move(text)); }
  void add(Edits& edits, clang::SourceLocation begin, clang::SourceLocation end, std::string text);

  /// Replaces a function's body from `begin`, keeping the macros that are defined in it.
  void replaceBody(clang::SourceLocation begin, const clang::Stmt& body, const std::string& text);

  /// Adds to `edits` the removal of a whole declaration, with its comment and its lines. Returns
  /// false if a macro makes it, or it shares its statement with another.
  bool remove(const clang::Decl& declaration, Edits& edits);

  clang::SourceLocation spelling(clang::SourceLocation any) const {
    return sources.getSpellingLoc(any);
  }
  /// Of the places where `any` is spelt or passed to a macro, the last up to `anchor`, or the first
  /// from there on.
  clang::SourceLocation spellingBefore(clang::SourceLocation any,
                                       clang::SourceLocation anchor) const;
  clang::SourceLocation spellingAfter(clang::SourceLocation any,
                                      clang::SourceLocation anchor) const;
  clang::SourceLocation endOfToken(clang::SourceLocation token) const;
  llvm::StringRef text(clang::SourceLocation begin, clang::SourceLocation end) const;
  /// The rest of the file.
  llvm::StringRef textFrom(clang::SourceLocation begin) const {
    return sources.getCharacterData(begin);
  }
  /// As code outside any namespace spells it.
  std::string nameOf(clang::QualType type) const {
    return type.getCanonicalType().getAsString(printingPolicy(context));
  }
  bool isUsers(const clang::Decl& declaration) const;

  /// Notes that the unit cannot be adapted.
  void giveUp(clang::SourceLocation any, const std::string& what);

  const Program& program;
  const Unit& unit;
  clang::ASTContext& context;
  const clang::SourceManager& sources;
  Adaptation result;
};

/// Visits the user's declarations, and the instantiations of their templates.
class UsersCodeVisitor : public clang::DynamicRecursiveASTVisitor {
 public:
  explicit UsersCodeVisitor(Editor& editor) : editor_(editor) {
    ShouldVisitTemplateInstantiations = true;
  }

  void run() { TraverseAST(editor_.context); }
  bool TraverseDecl(clang::Decl* declaration) override;

 protected:
  /// Returns false to skip what the declaration holds.
  virtual bool enter(const clang::Decl& declaration) = 0;

  Editor& editor_;
};

/// Takes out device functions and CUDA's qualifiers. Those of `hostFunctions` stay whatever they
/// call.
void removeDeviceCode(Editor& editor, const std::set<Place>& hostFunctions);

/// Turns kernels into launchers, and launches into calls of them.
void writeLaunchers(Editor& editor, LaunchStyle style);

}  // namespace smelt::translate::objc
