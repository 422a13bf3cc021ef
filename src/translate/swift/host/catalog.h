// The functions and variables of a whole program, across its units, and what running them does.
#pragma once

#include <clang/AST/Mangle.h>

#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "translate/swift/host/syntax.h"

namespace smelt::translate::swift {

/// Memory, told apart only by the types that lie in it.
class TypeSet {
 public:
  void add(QualType type);
  void addEverything() { everything_ = true; }
  void merge(const TypeSet& other);
  bool empty() const { return !everything_ && wholes_.empty(); }
  /// Whether a value of this type may lie within the memory.
  bool covers(QualType type) const;
  /// Whether it may share any byte with the memory.
  bool overlaps(QualType type) const;
  /// Whether a value of any of the other's types may lie within the memory.
  bool coversAny(const TypeSet& other) const;

 private:
  std::set<std::string> wholes_;
  std::set<std::string> parts_;
  bool everything_ = false;
};

/// What some code may do, with all that it calls.
struct Effects {
  std::set<const clang::VarDecl*> locals;  ///< The local variables that it writes.
  TypeSet written;                         ///< Anything else that it writes.
  TypeSet reached;       ///< What it reads or writes other than by way of its arguments' names.
  bool acts = false;     ///< It may print, launch, or change the C library's state.
  bool ends = false;     ///< It may end the program, or throw.
  bool usesGpu = false;  ///< So the GPU may write what it shares with the host.

  bool isPure() const { return !acts && !ends && written.empty(); }
  void merge(const Effects& other);
};

class Catalog {
 public:
  /// `linked` are the units that were compiled with -rdc.
  Catalog(const std::vector<const clang::ASTContext*>& units,
          std::set<const clang::ASTContext*> linked);

  /// The same for the declarations of one thing in every unit.
  const std::string& keyOf(const clang::NamedDecl& declaration);
  /// The one definition that stands for all of a function's; or, with none, the declaration.
  const clang::FunctionDecl& definitionOf(const clang::FunctionDecl& function);
  const clang::VarDecl& definitionOf(const clang::VarDecl& variable);

  /// What the user defines on the host that is part of the program even if nothing names it.
  const std::vector<const clang::NamedDecl*>& roots() const { return roots_; }
  /// The definitions that a function's body or a variable's initialiser needs directly.
  const std::vector<const clang::NamedDecl*>& usesOf(const clang::NamedDecl& definition);

  Effects effectsOf(const Stmt* code);
  const Effects& effectsOf(const clang::FunctionDecl& function);

 private:
  struct Direct {
    Effects effects;
    std::set<const clang::FunctionDecl*> callees;
  };

  void collect(const clang::DeclContext& scope);
  std::string makeKey(const clang::NamedDecl& declaration);
  void note(const Stmt& node, Direct& direct);
  void noteCall(const Call& call, Direct& direct);
  Effects withCallees(Direct direct);

  std::set<const clang::ASTContext*> linked_;
  std::map<const clang::ASTContext*, size_t> units_;
  std::map<const clang::ASTContext*, std::unique_ptr<clang::MangleContext>> manglers_;
  std::map<const clang::NamedDecl*, std::string> keys_;
  std::map<std::string, const clang::NamedDecl*> definitions_;
  std::vector<const clang::NamedDecl*> roots_;
  std::map<const clang::NamedDecl*, std::vector<const clang::NamedDecl*>> uses_;
  std::map<const clang::FunctionDecl*, Effects> effects_;
};

/// A function of the C library that only computes a number, by its name for double.
bool isMathFunction(llvm::StringRef name);
/// A method of the standard library that hands out a part of its object and changes nothing.
bool isAccessor(const Call& call);

}  // namespace smelt::translate::swift
