#include "translate/report.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>

namespace smelt::translate {
namespace {

using Kind = Finding::Kind;

constexpr int jsonVersion = 1;

struct Section {
  Kind kind;
  const char* word;
  const char* heading;
  const char* introduction;
};

constexpr Section sections[] = {
    {Kind::Error, "error", "Errors",
     "A file that does not compile is not in the project. With any other error, it does not link."},
    {Kind::Unsupported, "unsupported", "Not ported", "These do not work here."},
    {Kind::Slow, "slow", "Slow", "These work, but cost much more on an Apple GPU."},
    {Kind::Emulated, "emulated", "Emulated",
     "These work, but not as readable code or through a counterpart in Metal."},
    {Kind::Mapped, "mapped", "Mapped", "These have a counterpart."},
};

const char* wordFor(Kind kind) { return std::ranges::find(sections, kind, &Section::kind)->word; }

std::string cell(llvm::StringRef text) {
  std::string escaped;
  bool isCode = false;
  for (const char letter : text) {
    isCode = isCode != (letter == '`');
    if (letter == '|' || (!isCode && llvm::StringRef("<*\\").contains(letter))) escaped += '\\';
    escaped += letter == '\n' ? ' ' : letter;
  }
  return escaped;
}

/// As "a.cu:3, 9; b.cu:4".
std::string listOf(const std::vector<Place>& places) {
  std::string text;
  const std::string* file = nullptr;
  for (const Place& place : places) {
    if (file != nullptr && *file == place.file) {
      text += ", ";
    } else {
      text += (file != nullptr ? "; " : "") + place.file + ":";
    }
    text += std::to_string(place.line);
    file = &place.file;
  }
  return text;
}

/// Findings that differ only in their place share a row.
std::string tableOf(const Findings& findings, Kind kind) {
  using Row = std::pair<std::string, std::string>;
  llvm::MapVector<Row, std::vector<Place>, std::map<Row, unsigned>> rows;
  for (const Finding& finding : findings) {
    if (finding.kind == kind) rows[{finding.subject, finding.message}].push_back(finding.place);
  }
  std::string table = rows.empty() ? "" : "| What | Where | Notes |\n|---|---|---|\n";
  for (const auto& [row, places] : rows) {
    table +=
        llvm::formatv("| {0} | {1} | {2} |\n", cell(row.first.empty() ? "" : "`" + row.first + "`"),
                      cell(listOf(places)), cell(row.second));
  }
  return table;
}

llvm::json::Value jsonText(const std::string& text) {
  return llvm::json::isUTF8(text) ? text : llvm::json::fixUTF8(text);
}

}  // namespace

std::string asText(const Findings& findings) {
  std::string text;
  for (const auto& [place, kind, subject, message] : findings) {
    text += llvm::formatv("{0}:{1}: {2}: {3}{4}{5}\n", place.file, place.line, wordFor(kind),
                          subject, subject.empty() ? "" : ": ", message);
  }
  return text;
}

std::string asJson(const Findings& findings) {
  llvm::json::Array list;
  for (const auto& [place, kind, subject, message] : findings) {
    list.push_back(llvm::json::Object{{"file", jsonText(place.file)},
                                      {"line", place.line},
                                      {"kind", wordFor(kind)},
                                      {"subject", jsonText(subject)},
                                      {"message", jsonText(message)}});
  }
  return llvm::formatv("{0:2}\n", llvm::json::Value(llvm::json::Object{
                                      {"version", jsonVersion}, {"findings", std::move(list)}}));
}

std::string asMarkdown(const Findings& findings) {
  std::string text = "# Translation report\n\nPlaces are lines of the CUDA sources.\n";
  for (const Section& section : sections) {
    const std::string table = tableOf(findings, section.kind);
    if (table.empty()) continue;
    text += llvm::formatv("\n## {0}\n\n{1}\n\n{2}", section.heading, section.introduction, table);
  }
  return text;
}

std::string readmeOf(const std::string& name, const std::string& sections) {
  return llvm::formatv(R"(# {0}

A Metal project that `smelt translate` made from CUDA. It needs macOS 15 and Apple silicon, and
neither Smelt nor CUDA. [REPORT.md](REPORT.md) lists what was mapped, what was emulated, and why.

{1}

## Kernels

The program compiles the files in `Sources/{0}/Shaders` when it first launches their kernels, so
that folder, or the bundle that holds it, must stay beside the executable.

A kernel takes one struct of its arguments in buffer 0, in the launcher's order. Those under
`Shaders/Compiled` came from Smelt's compiler and are not meant for editing. The `.image` files there
describe them, and hold the first values of device variables.

## Licence

`Sources/SmeltRuntime` is part of Smelt, under the Apache-2.0 licence in that folder. So is any other
support code that did not come from the CUDA sources.
)",
                       name, llvm::StringRef(sections).trim());
}

}  // namespace smelt::translate
