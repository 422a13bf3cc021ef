#include "tools/selftest/cases.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include "tools/driver/failure.h"
#include "tools/driver/trial.h"

namespace smelt::driver {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::seconds compilerTimeLimit(600);

std::vector<Case> allCases(const Path& folder) {
  std::vector<Case> cases;
  std::error_code missing;
  for (const fs::directory_entry& area : fs::directory_iterator(folder, missing)) {
    if (!area.is_directory()) continue;
    for (Path file : fs::directory_iterator(area)) {
      if (file.extension() != ".expected") continue;
      const Path name = area.path().filename() / file.stem();
      cases.push_back({name, fs::absolute(file.replace_extension(".cu"))});
    }
  }
  if (cases.empty()) throw Failure("there are no cases in '" + folder.string() + "'");
  std::ranges::sort(cases, {}, &Case::name);
  return cases;
}

bool selects(const std::string& name, const Case& test) {
  return test.name == name || test.name.starts_with(name + "/") || test.name.ends_with("/" + name);
}

Words compileCommand(const Case& test, const Toolkit& toolkit, const Path& program) {
  Words command = {toolkit.compiler, "-std=c++17", "-O3", test.source.filename(), "-o", program};
  const std::string text = readFile(test.source);
  for (llvm::StringRef line : llvm::split(text, '\n')) {
    if (line.consume_front("// flags:")) llvm::append_range(command, splitAsShell(line));
  }
  return command;
}

}  // namespace

std::vector<Case> findCases(const Path& folder, const Words& names) {
  std::vector<Case> cases = allCases(folder);
  for (const std::string& name : names) {
    if (llvm::any_of(cases, [&](const Case& test) { return selects(name, test); })) continue;
    throw Failure("no case is named '" + name + "'; --list shows them");
  }
  if (names.empty()) return cases;
  std::erase_if(cases, [&](const Case& test) {
    return llvm::none_of(names, [&](const std::string& name) { return selects(name, test); });
  });
  return cases;
}

CaseResult runCase(const Case& test, const Toolkit& toolkit, std::chrono::seconds limit) {
  ScratchFolder scratch;
  const Path program = fs::absolute(scratch.newFile(test.source.stem()));
  const Trial compiled = tryCommand(compileCommand(test, toolkit, program), compilerTimeLimit,
                                    test.source.parent_path());
  if (!compiled.fault.empty()) {
    return {
        .name = test.name, .fault = "the compiler " + compiled.fault, .errors = compiled.errors};
  }
  const Trial ran = tryCommand({program}, limit);
  CaseResult result = {.name = test.name,
                       .fault = ran.fault,
                       .expected = readFile(Path(test.source).replace_extension(".expected")),
                       .output = ran.output,
                       .errors = ran.errors};
  if (result.fault.empty() && result.output != result.expected) result.fault = "wrong output";
  return result;
}

}  // namespace smelt::driver
