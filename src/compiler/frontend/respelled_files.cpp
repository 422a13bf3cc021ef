#include "compiler/frontend/respelled_files.h"

#include <string>
#include <vector>

#include <clang/Basic/LangOptions.h>
#include <clang/Lex/Lexer.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MemoryBuffer.h>

namespace smelt {
namespace {

/// From the first of three like brackets to the last.
using Brackets = llvm::StringRef;

/// The tokens of a file, before preprocessing.
std::vector<llvm::StringRef> tokensOf(llvm::StringRef text) {
  clang::LangOptions language;
  language.CPlusPlus = language.CPlusPlus11 = language.CPlusPlus14 = 1;
  language.LineComment = language.RawStringLiterals = 1;
  clang::Lexer lexer({}, language, text.begin(), text.begin(), text.end());
  std::vector<llvm::StringRef> tokens;
  clang::Token token;
  for (lexer.LexFromRawLexer(token); token.isNot(clang::tok::eof); lexer.LexFromRawLexer(token)) {
    tokens.emplace_back(lexer.getBufferLocation() - token.getLength(), token.getLength());
  }
  return tokens;
}

/// Removes the leading tokens that consist of `bracket` alone. Returns the last three brackets
/// among them, if there are three and only white space parts them.
Brackets takeBrackets(llvm::ArrayRef<llvm::StringRef>& tokens, char bracket) {
  const auto run = tokens.take_while(
      [&](llvm::StringRef token) { return token.find_first_not_of(bracket) == token.npos; });
  tokens = tokens.drop_front(run.size());
  Brackets text(run.front().begin(), run.back().end() - run.front().begin());
  while (text.count(bracket) > 3 || text.front() != bracket) text = text.drop_front();
  const bool isPlain = text.find_first_not_of("<> \t\r\n") == text.npos;
  return isPlain && text.count(bracket) == 3 ? text : Brackets();
}

std::vector<Brackets> findSplitBrackets(llvm::ArrayRef<llvm::StringRef> all) {
  std::vector<Brackets> found;
  bool inLaunch = false;
  for (llvm::ArrayRef<llvm::StringRef> tokens = all; !tokens.empty();) {
    const llvm::StringRef token = tokens.front();
    const char awaited = inLaunch ? '>' : '<';
    if (token.find_first_not_of(awaited) == token.npos) {
      const Brackets brackets = takeBrackets(tokens, awaited);
      if (!brackets.empty()) inLaunch = !inLaunch;
      if (brackets.size() > 3) found.push_back(brackets);
      continue;
    }
    if (token == ";") inLaunch = false;
    // `operator<< <T>` is no launch.
    tokens = tokens.drop_front(token == "operator" && tokens.size() > 1 ? 2 : 1);
  }
  return found;
}

/// In an asm with operands, each % that begins a register's name and is not doubled.
std::vector<const char*> findLonePercentSigns(llvm::ArrayRef<llvm::StringRef> tokens) {
  const auto isAsm = [](llvm::StringRef token) { return token.trim('_') == "asm"; };
  const auto isString = [](llvm::StringRef token) { return token.starts_with("\""); };
  std::vector<const char*> found;
  while (!(tokens = tokens.drop_until(isAsm)).empty()) {
    tokens = tokens.drop_front().drop_while(
        [](llvm::StringRef token) { return token.trim('_') == "volatile" || token == "("; });
    const auto strings = tokens.take_while(isString);
    tokens = tokens.drop_front(strings.size());
    if (tokens.empty() || !tokens.front().starts_with(":")) continue;
    for (llvm::StringRef text : strings) {
      while (!(text = text.split('%').second).empty()) {
        if (text.consume_front("%")) continue;
        if (text.take_while(llvm::isAlpha).size() > 1) found.push_back(text.data() - 1);
      }
    }
  }
  return found;
}

/// Spares nearly all headers a second lexing.
bool mayHaveLaunchOrAsm(llvm::StringRef text) {
  if (text.contains("asm")) return true;
  while (!(text = text.split('<').second).empty()) {
    llvm::StringRef rest = text.ltrim();
    if (rest.consume_front("<") && rest.ltrim().starts_with("<")) return true;
  }
  return false;
}

std::unique_ptr<llvm::MemoryBuffer> respelled(std::unique_ptr<llvm::MemoryBuffer> file) {
  if (!mayHaveLaunchOrAsm(file->getBuffer())) return file;
  // The lexer needs a terminator, which the file's own buffer may lack.
  std::string text = file->getBuffer().str();
  const std::vector<llvm::StringRef> tokens = tokensOf(text);
  const std::vector<Brackets> split = findSplitBrackets(tokens);
  const std::vector<const char*> percentSigns = findLonePercentSigns(tokens);
  if (split.empty() && percentSigns.empty()) return file;
  for (const char* sign : percentSigns) text[sign - text.data()] = '$';
  for (const Brackets brackets : split) {
    // The white space goes inside, so that the count of lines and bytes stays.
    const char bracket = brackets.front();
    std::string spaces = brackets.str();
    std::erase(spaces, bracket);
    text.replace(brackets.data() - text.data(), brackets.size(),
                 bracket == '<' ? "<<<" + spaces : spaces + ">>>");
  }
  return llvm::MemoryBuffer::getMemBufferCopy(text, file->getBufferIdentifier());
}

class RespelledFile : public llvm::vfs::File {
 public:
  explicit RespelledFile(std::unique_ptr<llvm::vfs::File> file) : file_(std::move(file)) {}

  llvm::ErrorOr<llvm::vfs::Status> status() override { return file_->status(); }
  llvm::ErrorOr<std::string> getName() override { return file_->getName(); }
  std::error_code close() override { return file_->close(); }

  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> getBuffer(const llvm::Twine& name,
                                                               int64_t size, bool terminated,
                                                               bool isVolatile) override {
    auto buffer = file_->getBuffer(name, size, terminated, isVolatile);
    if (!buffer) return buffer;
    return respelled(std::move(*buffer));
  }

 private:
  std::unique_ptr<llvm::vfs::File> file_;
};

class RespellingFileSystem : public llvm::vfs::ProxyFileSystem {
 public:
  using ProxyFileSystem::ProxyFileSystem;

  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(
      const llvm::Twine& path) override {
    auto file = ProxyFileSystem::openFileForRead(path);
    if (!file) return file;
    return std::make_unique<RespelledFile>(std::move(*file));
  }

  /// What #embed reads is data.
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForReadBinary(
      const llvm::Twine& path) override {
    return getUnderlyingFS().openFileForReadBinary(path);
  }
};

}  // namespace

llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> respellForClang(
    llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files) {
  return llvm::makeIntrusiveRefCnt<RespellingFileSystem>(std::move(files));
}

}  // namespace smelt
