// Puts the declarations of a module into files, one for each source file and its header.
#include "translate/swift/host/writer.h"

namespace smelt::translate::swift {

using namespace clang;

namespace {

constexpr const char* supportFile = "Module+Support.swift";

std::string entryPoint(Module& module, const FunctionDecl& main) {
  const std::string arguments = main.getNumParams() == 0 ? ""
                                : main.getNumParams() == 1
                                    ? "CommandLine.argc"
                                    : "CommandLine.argc, CommandLine.unsafeArgv";
  const std::string call = "programMain(" + arguments + ")";
  const std::string exit = module.isGlobalName("exit") ? "MetalCompute.exit(" : "exit(";
  const std::string lines = module.throws(main) ? "do {\n    " + exit + "try " + call +
                                                      ")\n} catch {\n    Cxx.terminate(error)\n}\n"
                                                : exit + call + ")\n";
  return "\n@main\n" + braces("enum Program", braces("static func main()", lines));
}

/// The members of the type with this key, or with none the module's own. Headers come first.
std::vector<const Item*> itemsOf(const Module& module, const std::string& parent) {
  std::vector<const Item*> chosen;
  for (const auto& [key, item] : module.draft.items) {
    if (item.parent == parent) chosen.push_back(&item);
  }
  std::ranges::sort(chosen, {}, [](const Item* item) {
    const bool isHeader = StringRef(item->place.file).rsplit('.').second.contains('h');
    return std::tuple(!isHeader, item->place, item->text);
  });
  return chosen;
}

/// Gives each type its methods, and returns the checks of their layouts.
std::string completeRecords(Module& module) {
  std::set<std::string> checks;
  for (const auto& [key, declaration] : module.draft.required) {
    const auto* record = dyn_cast<RecordDecl>(declaration);
    if (!record) continue;
    std::string members;
    for (const Item* member : itemsOf(module, key)) members += "\n" + member->text;
    Writer writer(module, *record);
    const bool hasInit =
        StringRef(members).contains("\ninit(") || StringRef(members).contains("\npublic init(");
    const std::string text = writer.record(*record, members, hasInit);
    module.draft.items[key] = {isUsers(*record) ? module.placeOf(*record) : Place(),
                               module.withComments(*record, text)};
    if (module.isExact(record->getASTContext().getCanonicalTagType(record)))
      checks.insert(writer.layoutCheck(*record));
  }
  return join({checks.begin(), checks.end()}, "");
}

bool isOneLineVariable(StringRef lines) {
  lines.consume_front("public ");
  return lines.count('\n') == 1 && (lines.starts_with("let ") || lines.starts_with("var "));
}

}  // namespace

Files assemble(Module& module, const FunctionDecl* main) {
  Files files;
  files[supportFile] =
      "\n/// Kernels and copies rely on each struct having the layout that it has in C++.\n" +
      braces("func checkLayouts()", completeRecords(module));
  for (const uint64_t count : module.draft.fixedArrays)
    files[supportFile] += "\n" + fixedArrayDeclaration(count, module.isLibrary ? "public " : "");

  std::map<std::string, std::set<std::string>> sources;
  std::map<std::string, const Item*> last;
  for (const Item* item : itemsOf(module, "")) {
    const std::string path =
        item->place.file.empty() ? supportFile : swiftFileFor(item->place.file);
    const Item* previous = std::exchange(last[path], item);
    const bool joins =
        previous && isOneLineVariable(previous->text) && isOneLineVariable(item->text);
    files[path] += (joins ? "" : "\n") + item->text;
    sources[path].insert(item->place.file);
  }
  if (main) files[swiftFileFor(module.placeOf(*main).file)] += entryPoint(module, *main);

  for (auto& [path, text] : files) {
    std::string start;
    for (const auto& [source, heading] : module.headings()) {
      if (sources[path].contains(source)) start += heading;
    }
    text = wrapLines(start.append("import MetalCompute\n").append(text));
  }
  return files;
}

}  // namespace smelt::translate::swift
