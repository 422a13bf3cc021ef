#include "translate/openmp.h"

#include <llvm/Support/Regex.h>

#include "translate/vendor.h"

namespace smelt::translate {
namespace {

bool isImplemented(const Program& program, const std::string& name) {
  static const Files sources = readToolkitSources(program, "translate/support/openmp");
  static const llvm::Regex indexType("_[48]u?$");
  const std::string definition = " " + indexType.sub("_##suffix", name) + "(";
  return llvm::any_of(llvm::make_second_range(sources),
                      [&](llvm::StringRef text) { return text.contains(definition); });
}

}  // namespace

bool hasOpenMpPragma(llvm::StringRef text) {
  static const llvm::Regex pragma("(^[ \t]*#[ \t]*pragma|_Pragma[ \t]*\\([ \t]*\")[ \t]*omp[ \t]",
                                  llvm::Regex::Newline);
  return text.contains("omp") && pragma.match(text);
}

bool usesOpenMp(const Program& program) {
  return llvm::any_of(program.units, [](const Unit& unit) {
    return llvm::is_contained(unit.source->job().flags, openMpFlag);
  });
}

bool isOpenMpFunction(llvm::StringRef name) {
  return name.starts_with("omp_") || name.starts_with("__kmpc_");
}

std::optional<Finding> describeOpenMpCall(const Program& program, const std::string& name,
                                          const Place& place) {
  using Kind = Finding::Kind;
  if (!isOpenMpFunction(name)) return std::nullopt;
  if (!isImplemented(program, name)) {
    return Finding{place, Kind::Error, "OpenMP",
                   "this needs " + name + ", which the project's own OpenMP library lacks"};
  }
  if (name == "__kmpc_omp_task_alloc")
    return Finding{place, Kind::Slow, "OpenMP", "a task runs at once, on the thread that makes it"};
  if (name != "__kmpc_fork_call") return std::nullopt;
  return Finding{place, Kind::Emulated, "OpenMP",
                 "Apple has no OpenMP library, so the project brings a small one. A region within "
                 "another has one thread"};
}

}  // namespace smelt::translate
