// The Swift module that is being written: its names and types, and what is known of its parts.
//
// Translation is optimistic. A variable is a constant until something writes it, a reference is a
// value until something needs its address, and a function is Swift until something refuses it. Each
// such discovery is a mark, and the module is written again until a round adds none.
#pragma once

#include <deque>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "translate/program.h"
#include "translate/swift/bridge.h"
#include "translate/swift/host/catalog.h"
#include "translate/swift/host/code.h"
#include "translate/swift/host/comments.h"
#include "translate/swift/host_code.h"

namespace smelt::translate::swift {

enum class Mark : uint8_t {
  Written,   ///< A variable is assigned; or a struct's method changes `self`.
  Pinned,    ///< A variable or field needs a fixed address; or a function's result does.
  Captured,  ///< A lambda uses the variable.
  Unsigned,  ///< A size_t is used as one, and not only as a size for Swift's functions.
  Throws,
  Listed,   ///< An object is made from a list of its fields.
  Blank,    ///< An object is made with no constructor at all.
  Swapped,  ///< Two objects of the class trade their contents.
};

/// Why something stays C++.
struct Reason {
  Place place;
  std::string what;  ///< Follows the word "it".
};

/// A declaration in Swift, and where its original is.
struct Item {
  Place place;
  std::string text;
  std::string parent = {};  ///< For a method, the key of its type.
};

/// What one round has written, and what it has still to write.
struct Draft {
  std::map<std::string, Item> items;  ///< By key.
  std::deque<const clang::NamedDecl*> wanted;
  std::map<std::string, const clang::NamedDecl*> required;
  std::set<std::string> called;  ///< The keys of the functions that Swift calls.
  std::set<uint64_t> fixedArrays;
};

class Module {
 public:
  Module(const Program& program, const std::vector<const clang::ASTContext*>& units);

  const Program& program;
  Catalog catalog;
  const bool isLibrary;
  const bool sharesMemory;  ///< Between the host and the GPU.
  Draft draft;
  /// Set only in the last round, since it keeps all that it is asked.
  Bridge* bridge = nullptr;
  std::map<std::string, Launcher> launchers;  ///< By the kernel's key.
  std::map<std::string, Symbol> symbols;
  bool catches = false;  ///< Whether the program has a handler for exceptions anywhere.
  bool changed = false;

  bool has(Mark mark, const clang::NamedDecl& declaration);
  void mark(Mark mark, const clang::NamedDecl& declaration);
  /// The types of number by which the program looks at memory that may hold another type.
  const TypeSet& aliases() const { return aliases_; }
  void markAlias(QualType type);

  const Reason* whyCxx(const clang::NamedDecl& declaration);
  bool staysCxx(const clang::FunctionDecl& function);
  void keepCxx(const clang::NamedDecl& declaration, const Reason& reason);

  /// Whether other modules can use it: in a library, its types and constants, and whatever other
  /// C++ files could.
  bool exports(const clang::NamedDecl& declaration) const;
  std::string accessOf(const clang::NamedDecl& declaration) const {
    return exports(declaration) ? "public " : "";
  }

  /// Has the declaration written in this round. Returns its Swift name.
  std::string require(const clang::NamedDecl& declaration);
  /// A name in the module's scope, which is the same whenever `key` asks.
  std::string claimName(const std::string& key, const std::string& wanted);
  std::string fieldName(const clang::FieldDecl& field);
  bool isOverloaded(const clang::FunctionDecl& function);
  /// With the module's name if a library has a namesake, which Swift might think the better fit.
  std::string callName(const clang::FunctionDecl& function);
  bool isGlobalName(const std::string& name) const { return scopes_.at("").contains(name); }

  /// That of the kernel which a launch, or a kernel's address, names.
  const Launcher& launcherOf(const Expr* kernel);
  /// Whether Swift must `try` a call of it.
  bool throws(const clang::FunctionDecl& function);
  /// How it would be called across the bridge, in either direction. Refuses if it cannot be.
  Signature crossing(const clang::FunctionDecl& function);

  Place placeOf(const clang::Decl& declaration) const;
  const Comments& commentsAt(const clang::ASTContext& context, clang::SourceLocation place);
  std::string withComments(const clang::Decl& declaration, const std::string& text);
  /// The comment that opens each of the user's files that has been read.
  const std::map<std::string, std::string>& headings() const { return headings_; }

  /// A pointer is implicitly unwrapped. An array is a pointer to its innermost elements.
  std::string spell(QualType type);
  /// As a generic argument, where a pointer is an ordinary optional.
  std::string spellNested(QualType type);
  std::string pointerTo(QualType type);
  std::string spellField(const clang::FieldDecl& field);
  Code zero(QualType type);
  /// Why a struct is mere bytes to Swift, if it is.
  const Reason* whyOpaque(const clang::RecordDecl& record);
  /// Whether it is plain data with the same bytes in Swift and C++.
  bool isExact(QualType type);
  void requireExact(QualType type);

 private:
  std::string nameFunction(const clang::FunctionDecl& function);
  std::string spellRecord(const clang::RecordDecl& record, QualType type);
  std::string spellFixedArray(QualType type);
  std::string spellLibrary(const std::string& name, QualType type);
  void checkFields(const clang::RecordDecl& record);

  std::set<std::pair<Mark, std::string>> marks_;
  TypeSet aliases_;
  std::map<std::string, Reason> reasons_;
  std::map<std::string, std::string> names_;
  /// For the module and each type: its names, and the signatures of the functions that have them.
  std::map<std::string, std::map<std::string, std::set<std::string>>> scopes_ = {{"", {}}};
  std::set<std::string> checking_;
  std::map<std::pair<const clang::ASTContext*, clang::FileID>, Comments> comments_;
  std::map<std::string, std::string> headings_;
};

/// The Swift operator that a function overloads, if it can be one; otherwise empty.
std::string swiftOperator(const clang::FunctionDecl& function);
/// Whether C++ could do without the function's body, once Swift has it.
bool isMovable(const clang::FunctionDecl& function);
/// The kind of CxxException that stands for a standard class; otherwise empty.
std::string exceptionKind(QualType type);
/// "GPUStream" or "GPUEvent" for those handles; otherwise empty.
std::string handleName(QualType type);
/// The number of seconds in one tick of a duration or a time point.
std::pair<int64_t, int64_t> tickOf(QualType type);
/// The number that a duration, a time point or an unnamed enum is in Swift; otherwise `type`.
QualType numberOf(QualType type);
bool isNamedEnum(QualType type);

}  // namespace smelt::translate::swift
