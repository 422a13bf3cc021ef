#include "translate/config.h"

#include <functional>

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/GlobPattern.h>
#include <toml++/toml.h>

#include "tools/driver/failure.h"
#include "tools/driver/files.h"
#include "translate/source_files.h"

namespace smelt::translate {
namespace {

using Words = std::vector<std::string>;

class ConfigReader {
 public:
  explicit ConfigReader(Path file) : file_(std::move(file)) {}

  Config read() && {
    const std::map<std::string, std::function<void(const toml::node&)>> keys = {
        {"include_paths", [&](const auto& value) { readIncludePaths(value); }},
        {"defines", [&](const auto& value) { readDefines(value); }},
        {"exclude", [&](const auto& value) { readExclusions(value); }},
        {"flags", [&](const auto& value) { config_.flags = texts(value); }},
        {"module", [&](const auto& value) { config_.module = identifier(value); }},
        {"renames", [&](const auto& value) { readRenames(value); }},
        {"instantiations", [&](const auto& value) { config_.instantiations = texts(value); }},
        {"fp64",
         [&](const auto& value) {
           config_.fp64 = static_cast<Fp64Mode>(choice(value, {"exact", "fast", "float"}));
         }},
        {"kernels",
         [&](const auto& value) {
           config_.readableKernels = choice(value, {"readable", "compiled"}) == 0;
         }},
    };
    Words known;
    llvm::append_range(known, llvm::make_first_range(keys));
    for (const auto& [key, value] : parse()) {
      key_ = key.str();
      if (!keys.contains(key_)) {
        fail(key.source(), "unknown key '" + key_ + "'" + suggestNearest(key_, known));
      }
      keys.at(key_)(value);
    }
    return std::move(config_);
  }

 private:
  toml::table parse() const {
    const std::string text = cleanText(driver::readFile(file_));
    limitDots(text);
    try {
      return toml::parse(text);
    } catch (const toml::parse_error& error) {
      fail(error.source(), std::string(error.description()));
    }
  }

  /// toml++ limits how brackets nest, but overflows the stack on a key with very many parts.
  void limitDots(std::string_view text) const {
    constexpr size_t maxDots = 8192;
    size_t dots = 0;
    toml::source_region place = {.begin = {.line = 1}};
    for (const char letter : text) {
      if (letter == '\n') ++place.begin.line;
      if (letter == '.' && ++dots > maxDots)
        fail(place, "the file has more than " + std::to_string(maxDots) + " dots");
    }
  }

  [[noreturn]] void fail(const toml::source_region& place, const std::string& message) const {
    throw driver::Failure(file_.string() + ":" + std::to_string(place.begin.line) + ": " + message);
  }

  void expect(bool condition, const toml::node& value, const std::string& what) const {
    if (!condition) fail(value.source(), "'" + key_ + "' takes " + what);
  }

  std::string text(const toml::node& value) const {
    expect(value.is_string(), value, "text in quotes");
    return value.as_string()->get();
  }

  Words texts(const toml::node& value) const {
    expect(value.is_array(), value, R"(a list, such as ["a", "b"])");
    Words all;
    for (const toml::node& element : *value.as_array()) all.push_back(text(element));
    return all;
  }

  std::string identifier(const toml::node& value) const {
    const std::string name = text(value);
    const auto fits = [](char letter) { return llvm::isAlnum(letter) || letter == '_'; };
    expect(!name.empty() && !llvm::isDigit(name[0]) && llvm::all_of(name, fits), value,
           "a name of letters, digits and underscores, not '" + name + "'");
    return name;
  }

  size_t choice(const toml::node& value, const Words& choices) const {
    const auto found = llvm::find(choices, text(value));
    expect(found != choices.end(), value,
           "one of " + llvm::join(choices, ", ") + suggestNearest(text(value), choices));
    return found - choices.begin();
  }

  void readIncludePaths(const toml::node& value) {
    for (const std::string& path : texts(value)) {
      const Path folder = Path(".") / file_.parent_path() / path;
      std::error_code unreachable;
      expect(std::filesystem::is_directory(folder, unreachable), value,
             "folders, and '" + path + "' is none");
      config_.includePaths.push_back(canonicalPath(folder));
    }
  }

  /// A list of NAME=VALUE, or a table.
  void readDefines(const toml::node& value) {
    if (!value.is_table()) {
      config_.defines = texts(value);
      return;
    }
    for (const auto& [name, meaning] : *value.as_table()) {
      const std::optional<int64_t> number = meaning.value_exact<int64_t>();
      config_.defines.push_back(std::string(name.str()) + "=" +
                                (number ? std::to_string(*number) : text(meaning)));
    }
  }

  void readExclusions(const toml::node& value) {
    config_.exclude = texts(value);
    for (const std::string& pattern : config_.exclude) {
      expect(!llvm::errorToBool(llvm::GlobPattern::create(pattern).takeError()), value,
             "patterns such as \"old/*.cu\", not '" + pattern + "'");
    }
  }

  void readRenames(const toml::node& value) {
    expect(value.is_table(), value, "a table of old = \"new\"");
    for (const auto& [name, newName] : *value.as_table()) {
      config_.renames.emplace(name.str(), identifier(newName));
    }
  }

  Path file_;
  std::string key_;
  Config config_;
};

}  // namespace

Config readConfig(const Path& file) { return ConfigReader(file).read(); }

std::string suggestNearest(const std::string& word, const std::vector<std::string>& known) {
  if (known.empty()) return "";
  // People shorten and lengthen names, as in "include" or "module_name", more than they mistype.
  const auto distance = [&](llvm::StringRef other) {
    const bool overlaps = other.contains(word) || llvm::StringRef(word).contains(other);
    return std::pair(!overlaps, other.edit_distance_insensitive(word, /*AllowReplacements=*/false));
  };
  return "; did you mean '" + *std::ranges::min_element(known, {}, distance) + "'?";
}

}  // namespace smelt::translate
