// Lets Swift call what stays C++, and C++ call what has become Swift.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "translate/objc/host_code.h"
#include "translate/program.h"
#include "translate/swift/host_code.h"

namespace clang {
class Decl;
class NamedDecl;
}  // namespace clang

namespace smelt::translate::swift {

/// A function as Swift sees it. T and const T& are values. T& is `inout`, and so is the `self` of a
/// method that is not const. A result of type T& is an UnsafeMutablePointer<T>.
struct Signature {
  std::optional<Value> self;
  std::vector<Value> parameters;  ///< Fewer than C++ has, to take its default arguments.
  std::optional<Value> result;
  bool throws = false;  ///< If not, an exception from C++ ends the program.
};

class Bridge {
 public:
  /// `precompiledUnits` are the paths of those whose text cannot be changed.
  Bridge(const Program& program, std::set<std::string> precompiledUnits);

  /// Everything that such a unit defines stays C++.
  bool isPrecompiled(const clang::ASTContext& context) const;

  /// Why Swift cannot reach a function or a variable, as a clause such as "it is variadic".
  static std::optional<std::string> obstacle(const clang::NamedDecl& decl);

  /// Why C++ must keep its own body of a function.
  static std::optional<std::string> obstacleToMoving(const clang::FunctionDecl& function);

  /// The statements of a Swift function that calls C++'s. For a constructor, it returns the object.
  /// A result of type const T& is returned as a copy.
  std::string callCxx(const clang::FunctionDecl& callee, const Signature& signature);

  /// A Swift expression for the UnsafeMutableRawPointer to a global that C++ keeps.
  std::string addressOf(const clang::VarDecl& global);

  /// Drops the body of a function that C++ no longer calls, unless there is an obstacle.
  void moveToSwift(const clang::FunctionDecl& function);

  /// Replaces the body with `call`, a Swift expression over the names in the signature.
  void forwardToSwift(const clang::FunctionDecl& function, const Signature& signature,
                      const std::string& call);

  /// The changes to the C++ sources.
  objc::HostRequest request() const;

  /// Whether any call crosses.
  bool isUsed() const { return !names_.empty(); }

  /// The text of CxxBridge.h.
  std::string header() const;

  /// The Swift functions that C++ calls.
  const std::string& entries() const { return entries_; }

 private:
  const Unit& unitOf(const clang::ASTContext& context) const;
  const clang::NamedDecl& reachable(const clang::NamedDecl* decl) const;
  std::string fileOf(const clang::Decl& decl) const;
  std::string newName(const char* prefix, const clang::NamedDecl& decl);
  std::string addThunk(const clang::NamedDecl& decl, size_t arguments,
                       const std::string& statement);

  const Program& program_;
  std::set<std::string> precompiledUnits_;
  std::set<std::string> names_;
  /// By unit and statement.
  std::map<std::pair<std::string, std::string>, std::string> thunks_;
  /// By file and place, so that a header that several units include is changed once.
  std::map<std::pair<std::string, unsigned>, objc::Edit> bodies_;
  std::set<std::pair<std::string, unsigned>> forwarded_;
  objc::HostRequest request_;
  std::string thunkDeclarations_;
  std::string entryDeclarations_;
  std::string entries_;
};

}  // namespace smelt::translate::swift
