#include "translate/swift/launchers.h"

#include <clang/AST/ASTContext.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace smelt::translate::swift {
namespace {

using llvm::formatv;

constexpr size_t lineWidth = 100;

/// `head(items)tail`, on one line if it fits, and otherwise with an item to a line.
std::string wrapped(const std::string& head, const std::vector<std::string>& items,
                    const std::string& tail) {
  std::string line = "    " + head + "(" + llvm::join(items, ", ") + ")" + tail;
  if (line.size() <= lineWidth) return line;
  return "    " + head + "(\n        " + llvm::join(items, ",\n        ") + "\n    )" + tail;
}

std::string inModule(const std::string& symbol, const Unit& unit) {
  return quoted(symbol) + ", in: " + quoted(unit.module->name);
}

std::string readableKernel(const std::string& head, const Kernel& kernel, const Unit& unit) {
  const ReadableKernel& readable = *kernel.readable;
  std::vector<std::string> items = {quoted(readable.function), "in: " + quoted(readable.file)};
  if (const uint32_t bound = kernel.compiled->maxThreadsPerBlock) {
    items.push_back(formatv("launchBound: {0}", bound));
  }
  std::vector<std::string> variables;
  variables.reserve(readable.variables.size());
  for (const std::string& symbol : readable.variables) {
    variables.push_back("DeviceSymbol<Void>(" + inModule(symbol, unit) + ").handle");
  }
  if (!variables.empty()) {
    items.push_back("variables: [" + llvm::join(variables, ",\n                    ") + "]");
  }
  if (readable.usesDynamicShared) {
    items.push_back("sharedMemory: .used(beyondLimit: CompiledKernel(" +
                    inModule(kernel.symbol, unit) + "))");
  }
  return wrapped(head + "Kernel", items, "\n");
}

std::string appendArgument(const clang::ParmVarDecl& parameter, const std::string& name) {
  const clang::QualType type = parameter.getType();
  if (type->isPointerType() || type->isReferenceType()) return "append(pointer: " + name + ")";
  if (type->isScalarType()) return "append(" + name + ")";
  return formatv("append({0}, alignment: {1})", name,
                 parameter.getASTContext().getTypeAlignInChars(type).getQuantity());
}

bool involvesStruct(const clang::ParmVarDecl* parameter) {
  return parameter->getType()->getPointeeOrArrayElementType()->isRecordType();
}

std::string printLauncher(const Launcher& launcher, const Kernel& kernel, const Unit& unit,
                          const std::string& access) {
  const std::string object = llvm::StringRef(launcher.name).trim('`').str() + "Kernel";
  std::vector<std::string> parameters = {"_ launch: Launch"};
  std::string body;
  if (std::ranges::any_of(kernel.host->parameters(), involvesStruct)) {
    body += "        _ = layoutsAreChecked\n";
  }
  body +=
      formatv("        {0} arguments = Arguments()\n", launcher.parameters.empty() ? "let" : "var");
  for (const auto& [value, parameter] :
       llvm::zip_equal(launcher.parameters, kernel.host->parameters())) {
    parameters.push_back(value.name + ": " + value.type);
    body += "        arguments." + appendArgument(*parameter, value.name) + "\n";
  }

  std::string text = formatv("    /// `{0}`, from {1}:{2}.\n", kernel.displayName,
                             kernel.place.file, kernel.place.line);
  if (!kernel.readable) text += "    /// It is compiled ahead, since " + kernel.whyCompiled + ".\n";
  text += wrapped(access + "static func " + launcher.name, parameters, " {\n") + body;
  text += "        Self." + object + ".dispatch(launch, arguments)\n    }\n\n";
  const std::string head = access + "static let " + object + " = ";
  return text + (kernel.readable
                     ? readableKernel(head, kernel, unit)
                     : wrapped(head + "CompiledKernel", {inModule(kernel.symbol, unit)}, "\n"));
}

}  // namespace

DeviceCode deviceCodeOf(const Program& program) {
  DeviceCode code;
  for (const Unit& unit : program.units) {
    for (const Kernel& kernel : unit.kernels)
      code.kernels.push_back({kernel.host, kernel.identifier});
    for (const Variable& variable : unit.variables) code.variables.push_back(variable.host);
  }
  return code;
}

std::string printLaunchers(const Program& program, const HostCode& host) {
  const std::string access = host.isPublic ? "public " : "";
  std::vector<std::string> launchers;
  std::string symbols;
  std::set<std::string> launcherNames;
  std::set<std::string> symbolNames;
  auto launcher = host.launchers.begin();
  auto symbol = host.symbols.begin();
  for (const Unit& unit : program.units) {
    for (const Kernel& kernel : unit.kernels) {
      if (launcherNames.insert(launcher->name).second) {
        launchers.push_back(printLauncher(*launcher, kernel, unit, access));
      }
      ++launcher;
    }
    for (const Variable& variable : unit.variables) {
      if (symbolNames.insert(symbol->name).second) {
        symbols += wrapped(
            formatv("{0}static let {1} = DeviceSymbol<{2}>", access, symbol->name, symbol->type),
            {inModule(variable.symbol, unit)}, "\n");
      }
      ++symbol;
    }
  }

  std::string text = "import MetalCompute\n\n/// A typed launcher for each kernel.\n" + access +
                     "enum Kernels {\n" + llvm::join(launchers, "\n");
  if (text.find("layoutsAreChecked") != std::string::npos) {
    text += "\n    private static let layoutsAreChecked: Void = checkLayouts()\n";
  }
  text += "}\n";
  if (symbols.empty()) return text;
  return text + "\n/// The global variables in the GPU's memory.\n" + access + "enum Symbols {\n" +
         symbols + "}\n";
}

std::string quoted(const std::string& text) {
  std::string literal = "\"";
  for (const char letter : text) {
    if (static_cast<unsigned char>(letter) < ' ') {
      literal += "\\u{" + llvm::utohexstr(letter) + "}";
      continue;
    }
    if (letter == '"' || letter == '\\') literal += '\\';
    literal += letter;
  }
  return literal + "\"";
}

}  // namespace smelt::translate::swift
