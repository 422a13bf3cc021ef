#include "tools/driver/make_rule.h"

#include <llvm/Support/Path.h>

namespace smelt::driver {
namespace {

std::string escaped(llvm::StringRef path) {
  std::string text;
  for (const char letter : llvm::sys::path::remove_leading_dotslash(path)) {
    if (letter == ' ' || letter == '#') text += '\\';
    if (letter == '$') text += '$';
    text += letter;
  }
  return text;
}

}  // namespace

std::string makeRule(const RuleOptions& options, const std::string& object,
                     const std::string& source, const Dependencies& files) {
  const std::string first = escaped(source);
  std::string rule = (options.target.empty() ? escaped(object) : options.target) + " : " + first;
  std::string emptyRules;
  for (const auto& [path, use] : files) {
    const bool wanted = use == FileUse::User || (use == FileUse::System && options.systemHeaders);
    const std::string header = escaped(path);
    if (!wanted || header == first) continue;
    rule += " \\\n    " + header;
    if (options.emptyRuleForEachHeader) emptyRules += "\n" + header + ":\n";
  }
  return rule + "\n" + emptyRules;
}

}  // namespace smelt::driver
