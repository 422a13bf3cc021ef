// nvcc's syntax for options.
#include <deque>
#include <filesystem>

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/StringSaver.h>

#include "tools/driver/failure.h"
#include "tools/driver/files.h"
#include "tools/driver/option_table.h"
#include "tools/driver/process.h"

namespace smelt::driver {
namespace {

/// A comma that is escaped, quoted or in parentheses belongs to its value.
Words splitAtCommas(const std::string& text) {
  Words values(1);
  bool quoted = false;
  int depth = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '\\' && text[at + 1] == ',') {
      values.back() += text[++at];
    } else if (letter == ',' && !quoted && depth <= 0) {
      values.emplace_back();
    } else {
      values.back() += letter;
    }
    if (letter == '"') quoted = !quoted;
    if (!quoted && letter == '(') ++depth;
    if (!quoted && letter == ')') --depth;
  }
  std::erase(values, "");
  return values;
}

Words splitFlags(const std::string& text) {
  // These have commas of their own.
  if (text.starts_with("-Wl,") || text.starts_with("-Wp,") || text.starts_with("-Wa,")) {
    return splitAsShell(text);
  }
  Words flags;
  for (const std::string& part : splitAtCommas(text)) llvm::append_range(flags, splitAsShell(part));
  return flags;
}

const Option* findOption(llvm::function_ref<bool(const Option&)> matches) {
  for (const std::span<const Option> table : {optionTable(), foreignOptionTable()}) {
    const auto found = llvm::find_if(table, matches);
    if (found != table.end()) return &*found;
  }
  return nullptr;
}

const Option* optionNamed(std::string_view name) {
  if (name.empty()) return nullptr;
  return findOption(
      [&](const Option& option) { return option.shortName == name || option.longName == name; });
}

std::optional<Language> languageOf(const std::string& file, std::optional<Language> forced) {
  const std::string extension = std::filesystem::path(file).extension();
  if (llvm::Regex(R"(\.(o|obj|a|lib|dylib|tbd|so(\.[0-9]+)*)$)").match(file)) return std::nullopt;
  if (forced) return forced;
  if (extension == ".cu" || extension == ".hip") return Language::Cuda;
  if (extension == ".c") return Language::C;
  if (llvm::is_contained({".cpp", ".cc", ".cxx", ".c++", ".C"}, extension)) return Language::Cxx;
  throw Failure("cannot tell what '" + file + "' holds; name its language with -x cu, c++ or c");
}

class Parser {
 public:
  explicit Parser(const Words& arguments) : pending_(arguments.begin(), arguments.end()) {}

  Options parse() && {
    while (!pending_.empty()) {
      const std::string word = next();
      if (word.starts_with('-')) {
        parseOption(word);
      } else if (!word.empty()) {
        options_.inputs.push_back({Input::Kind::File, word, {}});
      }
    }
    rejectUnknownOptions();
    // Unlike GCC's, nvcc's -x holds for the files before it too.
    for (Input& input : options_.inputs) {
      if (input.kind == Input::Kind::File) {
        input.language = languageOf(input.text, options_.language);
        if (options_.hip && !options_.language && input.language == Language::Cxx) {
          input.language = Language::Cuda;
        }
      }
    }
    return std::move(options_);
  }

 private:
  std::string next() {
    options_.words.push_back(std::move(pending_.front()));
    pending_.pop_front();
    return options_.words.back();
  }

  void parseOption(const std::string& word) {
    const bool isLong = word.starts_with("--");
    const std::string body = word.substr(isLong ? 2 : 1);
    const size_t equals = body.find('=');
    const Option* option = optionNamed(body.substr(0, equals));
    if (option != nullptr && equals != std::string::npos) {
      if (option->takes == Takes::Nothing) throw Failure("'" + word + "' takes no value");
      apply(*option, word, body.substr(equals + 1));
    } else if (option != nullptr) {
      if (option->takes != Takes::Nothing && pending_.empty()) {
        throw Failure("'" + word + "' needs a value");
      }
      apply(*option, word, option->takes == Takes::Nothing ? "" : next());
    } else if (const Option* joined = isLong ? nullptr : joinedOption(body)) {
      apply(*joined, word, body.substr(joined->shortName.size()));
    } else {
      forwardToHost(word);
    }
  }

  /// The option in a word such as -Iinclude.
  static const Option* joinedOption(const std::string& body) {
    if (body.starts_with('t') && body.find_first_not_of("0123456789", 1) != std::string::npos) {
      return nullptr;
    }
    return findOption([&](const Option& option) {
      const bool joins = option.shortName.size() == 1 || option.shortName == "isystem";
      return joins && option.takes != Takes::Nothing && body.starts_with(option.shortName);
    });
  }

  void apply(const Option& option, const std::string& word, const std::string& text) {
    Words values = {text};
    if (option.takes == Takes::List) values = splitAtCommas(text);
    if (option.takes == Takes::Flags) values = splitFlags(text);
    if (option.longName == "options-file") readOptionFiles(values);
    if (option.longName.starts_with("forward-unknown")) forwardsUnknown_ = true;
    if (!option.apply) return;
    for (const std::string& value : values) applyValue(option, word, value);
  }

  void applyValue(const Option& option, const std::string& word, const std::string& value) {
    try {
      option.apply(options_, value);
    } catch (const std::invalid_argument& expected) {
      throw Failure("invalid value '" + value + "' for '" + word + "': expected " +
                    expected.what());
    }
  }

  void readOptionFiles(const Words& files) {
    constexpr int mostFiles = 256;
    for (const std::string& file : llvm::reverse(files)) {
      if (++filesRead_ > mostFiles) throw Failure("the option file '" + file + "' includes itself");
      const Words words = splitAsShell(readFile(file));
      pending_.insert(pending_.begin(), words.begin(), words.end());
    }
  }

  void forwardToHost(const std::string& word) {
    // No option of nvcc's that the tables lack looks like these.
    const bool isPlainlyHosts =
        word.starts_with("-f") || word.starts_with("-W") || word == "-pthread";
    if (!isPlainlyHosts && unknown_.empty()) unknown_ = word;
    optionNamed("Xcompiler")->apply(options_, word);
  }

  void rejectUnknownOptions() const {
    if (unknown_.empty() || forwardsUnknown_) return;
    throw Failure("unknown option '" + unknown_ +
                  "'; -Xcompiler passes one to the host's compiler");
  }

  std::deque<std::string> pending_;
  Options options_;
  std::string unknown_;
  bool forwardsUnknown_ = false;
  int filesRead_ = 0;
};

}  // namespace

Words splitAsShell(llvm::StringRef text) {
  llvm::BumpPtrAllocator memory;
  llvm::StringSaver saver(memory);
  llvm::SmallVector<const char*> words;
  llvm::cl::TokenizeGNUCommandLine(text, saver, words);
  return {words.begin(), words.end()};
}

Options parseCommandLine(const Words& arguments) {
  Words words = splitAsShell(environment("NVCC_PREPEND_FLAGS"));
  llvm::append_range(words, arguments);
  llvm::append_range(words, splitAsShell(environment("NVCC_APPEND_FLAGS")));
  return Parser(words).parse();
}

}  // namespace smelt::driver
