#include "tools/selftest/report.h"

#include <sys/utsname.h>

#include <algorithm>
#include <fstream>

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/Support/Regex.h>

#include "tools/driver/trial.h"

extern "C" char** environ;  // NOLINT(readability-redundant-declaration): macOS declares none.

namespace smelt::driver {
namespace {

using Lines = llvm::SmallVector<llvm::StringRef>;

constexpr size_t mostDifferences = 5;
constexpr size_t mostErrorLines = 30;
constexpr size_t longestLine = 300;

Lines linesOf(llvm::StringRef text) {
  Lines lines;
  text.consume_back("\n");
  if (!text.empty()) text.split(lines, '\n');
  return lines;
}

std::string field(std::string label, const Lines& values) {
  constexpr size_t width = 10;
  std::string text;
  for (const llvm::StringRef value : values.empty() ? Lines{"none"} : values) {
    label.resize(width, ' ');
    text += std::exchange(label, {}) + value.str() + "\n";
  }
  return text;
}

std::string productName(llvm::StringRef kernel) {
  if (kernel == "Darwin") return "macOS " + firstLineOf({"sw_vers", "-productVersion"});
  std::ifstream release("/etc/os-release");
  for (std::string text; std::getline(release, text);) {
    llvm::StringRef line = text;
    if (line.consume_front("PRETTY_NAME=")) return line.trim('"').str();
  }
  return kernel.str();
}

std::string describeSystem() {
  utsname names = {};
  uname(&names);
  return productName(names.sysname) + ", " + names.sysname + " " + names.release + ", " +
         names.machine;
}

/// Those of Smelt, of its compiler, and of Metal, MoltenVK and Vulkan.
std::string describeVariables() {
  const llvm::Regex relevant("^(SMELT|NVCC|MTL|METAL|AGX|MVK|VK)_");
  Words settings;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const auto [name, value] = llvm::StringRef(*entry).split('=');
    if (!relevant.match(name)) continue;
    settings.push_back(name.str() + "=" + (value.contains('/') ? "(a path)" : value.str()));
  }
  std::ranges::sort(settings);
  return llvm::join(settings, "\n");
}

/// A wrong program may print anything.
std::string printable(llvm::StringRef line) {
  std::string text = line.take_front(longestLine).str();
  std::ranges::replace_if(text, [](char c) { return !llvm::isPrint(c) && c != '\t'; }, '?');
  return line.size() > longestLine ? text + " [cut]" : text;
}

std::string describeDifferences(const CaseResult& result) {
  const Lines expected = linesOf(result.expected);
  const Lines printed = linesOf(result.output);
  const auto lineOf = [](const Lines& lines, size_t at) {
    return at < lines.size() ? printable(lines[at]) : "(nothing)";
  };
  std::string text;
  size_t count = 0;
  for (size_t at = 0; at < std::max(expected.size(), printed.size()); ++at) {
    if (at < std::min(expected.size(), printed.size()) && expected[at] == printed[at]) continue;
    if (++count > mostDifferences) continue;
    text += "  line " + std::to_string(at + 1) + "\n    expected: " + lineOf(expected, at) +
            "\n    printed:  " + lineOf(printed, at) + "\n";
  }
  if (count > mostDifferences) text += "  " + std::to_string(count) + " lines differ in all\n";
  if (count == 0 && result.expected != result.output) text += "  the last line break differs\n";
  return text;
}

std::string describeErrors(const CaseResult& result) {
  const Lines lines = linesOf(result.errors);
  std::string text = lines.empty() ? "" : "  standard error\n";
  for (const llvm::StringRef line : llvm::ArrayRef(lines).take_front(mostErrorLines)) {
    text += "    " + printable(line) + "\n";
  }
  if (lines.size() > mostErrorLines) {
    text += "    and " + std::to_string(lines.size() - mostErrorLines) + " more lines\n";
  }
  return text;
}

}  // namespace

std::string describeSetting(const Toolkit& toolkit, const std::string& devices) {
  const std::string version = toolkit.version + ", with LLVM " LLVM_VERSION_STRING;
  return field("Smelt:", {version}) + field("System:", {describeSystem()}) +
         field("Devices:", linesOf(devices)) + field("Settings:", linesOf(describeVariables()));
}

std::string describeResults(const std::vector<CaseResult>& results) {
  std::string summary;
  std::string evidence;
  size_t passed = 0;
  for (const CaseResult& result : results) {
    summary += (result.fault.empty() ? "ok      " : "FAILED  ") + result.name + "\n";
    if (result.fault.empty()) {
      ++passed;
    } else {
      evidence += "\n" + result.name + ": " + result.fault + "\n" + describeDifferences(result) +
                  describeErrors(result);
    }
  }
  return summary + evidence + "\n" + std::to_string(passed) + " of " +
         std::to_string(results.size()) + " cases passed\n";
}

std::string withoutPaths(std::string text, std::vector<Path> known) {
  // A folder inside another goes first.
  std::ranges::sort(known, std::greater());
  for (const Path& folder : known) {
    if (!folder.is_absolute() || !folder.has_relative_path()) continue;
    const std::string prefix = (folder / "").string();
    for (size_t at = 0; (at = text.find(prefix, at)) != std::string::npos; ++at) {
      const bool startsPath = at == 0 || !llvm::isAlnum(text[at - 1]);
      if (startsPath) text.replace(at, prefix.size(), "/folder/");
    }
  }
  const llvm::Regex folders("(^|[[:space:]'\"`(<=:,]|-[IL])/([^[:space:]'\"/:]*/)+");
  while (folders.match(text)) text = folders.sub("\\1.../", text);
  return text;
}

}  // namespace smelt::driver
