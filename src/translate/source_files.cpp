#include "translate/source_files.h"

#include <clang/Lex/Lexer.h>
#include <llvm/Support/ConvertUTF.h>

namespace smelt::translate {
namespace {

namespace vfs = llvm::vfs;

const llvm::UTF8* unsignedBytes(const char* text) {
  return reinterpret_cast<const llvm::UTF8*>(text);
}

/// Leaves what is UTF-8 as it is.
void appendAsUtf8(std::string& out, llvm::StringRef text, bool escapes) {
  while (!text.empty()) {
    const unsigned length =
        llvm::getUTF8SequenceSize(unsignedBytes(text.begin()), unsignedBytes(text.end()));
    const unsigned byte = text.bytes_begin()[0];
    if (length != 0) {
      out += text.take_front(length);
    } else if (escapes) {
      out += {'\\', char('0' + (byte >> 6)), char('0' + (byte >> 3 & 7)), char('0' + (byte & 7))};
    } else {
      out += {char(0xC0 | byte >> 6), char(0x80 | (byte & 0x3F))};
    }
    text = text.drop_front(std::max(length, 1U));
  }
}

std::string fromLatin1(const std::string& text) {
  clang::LangOptions language;
  language.CPlusPlus = language.CPlusPlus14 = language.LineComment = true;
  const char* done = text.data();
  clang::Lexer lexer({}, language, done, done, done + text.size());
  std::string out;
  clang::Token token;
  do {
    lexer.LexFromRawLexer(token);
    if (!token.isOneOf(clang::tok::string_literal, clang::tok::char_constant)) continue;
    appendAsUtf8(out, llvm::StringRef(done, token.getLiteralData() - done), /*escapes=*/false);
    appendAsUtf8(out, {token.getLiteralData(), token.getLength()}, /*escapes=*/true);
    done = token.getLiteralData() + token.getLength();
  } while (token.isNot(clang::tok::eof));
  appendAsUtf8(out, llvm::StringRef(text).drop_front(done - text.data()), /*escapes=*/false);
  return out;
}

std::string withLineFeeds(llvm::StringRef text) {
  std::string out;
  for (size_t at = text.find('\r'); at != llvm::StringRef::npos; at = text.find('\r')) {
    out += text.take_front(at);
    text = text.drop_front(at + 1);
    if (!text.starts_with('\n')) out += '\n';
  }
  return out += text;
}

class CleanFile : public vfs::File {
 public:
  CleanFile(const vfs::Status& status, std::string text)
      : status_(vfs::Status::copyWithNewSize(status, text.size())), text_(std::move(text)) {}

  llvm::ErrorOr<vfs::Status> status() override { return status_; }
  std::error_code close() override { return {}; }

  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> getBuffer(const llvm::Twine& name, int64_t,
                                                               bool, bool) override {
    return llvm::MemoryBuffer::getMemBufferCopy(text_, name);
  }

 private:
  vfs::Status status_;
  std::string text_;
};

class CleanFileSystem : public vfs::ProxyFileSystem {
 public:
  explicit CleanFileSystem(std::map<Path, std::string> endings)
      : ProxyFileSystem(vfs::getRealFileSystem()), endings_(std::move(endings)) {}

  /// Clang refuses a file whose text is not of the size that it was told.
  llvm::ErrorOr<vfs::Status> status(const llvm::Twine& path) override {
    auto status = ProxyFileSystem::status(path);
    if (!status || !status->isRegularFile()) return status;
    auto file = openFileForRead(path);
    return file ? (*file)->status() : status;
  }

  llvm::ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const llvm::Twine& path) override {
    const auto status = ProxyFileSystem::status(path);
    if (!status || !status->isRegularFile()) return ProxyFileSystem::openFileForRead(path);
    const auto bytes = getUnderlyingFS().getBufferForFile(path);
    if (!bytes) return bytes.getError();
    std::string text = cleanText((*bytes)->getBuffer());
    if (const auto found = endings_.find(path.str()); found != endings_.end()) {
      text += found->second;
    }
    return std::make_unique<CleanFile>(*status, std::move(text));
  }

  llvm::ErrorOr<std::unique_ptr<vfs::File>> openFileForReadBinary(
      const llvm::Twine& path) override {
    return getUnderlyingFS().openFileForReadBinary(path);
  }

 private:
  std::map<Path, std::string> endings_;
};

}  // namespace

std::string cleanText(llvm::StringRef bytes) {
  std::string converted;
  const llvm::ArrayRef units(bytes.data(), bytes.size());
  if (llvm::hasUTF16ByteOrderMark(units) && llvm::convertUTF16ToUTF8String(units, converted)) {
    bytes = converted;
  }
  bytes.consume_front("\xEF\xBB\xBF");
  const std::string text = withLineFeeds(bytes);
  const llvm::UTF8* start = unsignedBytes(text.data());
  return llvm::isLegalUTF8String(&start, start + text.size()) != 0 ? text : fromLatin1(text);
}

llvm::IntrusiveRefCntPtr<vfs::FileSystem> cleanFiles(std::map<Path, std::string> endings) {
  return llvm::makeIntrusiveRefCnt<CleanFileSystem>(std::move(endings));
}

std::string readText(const Path& file) {
  const auto bytes = cleanFiles()->getBufferForFile(file.string());
  return bytes ? (*bytes)->getBuffer().str() : "";
}

Path canonicalPath(const Path& path) {
  const Path whole = std::filesystem::weakly_canonical(std::filesystem::current_path() / path);
  return whole.has_filename() ? whole : whole.parent_path();
}

bool isWithin(const Path& path, const Path& folder) {
  const Path relative = path.lexically_normal().lexically_relative(folder);
  return !relative.empty() && *relative.begin() != "..";
}

}  // namespace smelt::translate
