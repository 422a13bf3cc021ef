// The parts of the front end that make MSL out of C++ for OpenCL.
#pragma once

#include <string>

#include <clang/AST/ASTContext.h>
#include <clang/CodeGen/ModuleBuilder.h>

#include "shader/compiler/signature.h"

namespace standin::shader::compiler {

// Marks a template's parameter such as `thread Pair<T>&`, in place of `thread`. Clang would not
// deduce T from a temporary or from a member of `this`, which it does not know to lie there.
inline constexpr const char* impliedSpace = "__attribute__((unused))";

// Respells what no macro can: `coherent`, `vec<bool, N>`, `#pragma METAL`, kernel templates, and
// threadgroup variables in those or in inner scopes. Lines keep their numbers.
std::string respell(const std::string& source);

bool isKernel(const clang::FunctionDecl& function);

// Reports what Clang accepts and MSL does not.
void checkRules(clang::ASTContext& context);

// Reports kernel arguments and function constants that are declared wrongly.
Signatures readSignatures(clang::ASTContext& context, clang::CodeGenerator& generator);

inline void reportError(clang::ASTContext& context, clang::SourceLocation place,
                        const std::string& message) {
  clang::DiagnosticsEngine& engine = context.getDiagnostics();
  engine.Report(place, engine.getCustomDiagID(clang::DiagnosticsEngine::Error, "%0")) << message;
}

}  // namespace standin::shader::compiler
