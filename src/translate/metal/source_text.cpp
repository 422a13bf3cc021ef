#include "translate/metal/source_text.h"

#include <clang/Lex/PreprocessingRecord.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/Support/Regex.h>

#include "translate/metal/names.h"

namespace smelt::translate::metal {
namespace {

using clang::SourceLocation;
using llvm::StringRef;

constexpr const char* blanks = " \t\n";

bool isOneOf(StringRef word, std::initializer_list<StringRef> words) {
  return llvm::is_contained(words, word);
}

/// Calls `visit(token, offset, text)` for all that lies between two offsets, even for spaces.
template <typename Visit>
void scan(StringRef file, unsigned begin, unsigned end, const clang::LangOptions& language,
          Visit visit) {
  clang::Lexer lexer({}, language, file.begin(), file.begin() + begin, file.end());
  lexer.SetKeepWhitespaceMode(true);
  for (unsigned offset = begin; offset < end;) {
    clang::Token token;
    lexer.LexFromRawLexer(token);
    if (token.is(clang::tok::eof)) return;
    const unsigned next = std::min<unsigned>(lexer.getBufferLocation() - file.begin(), end);
    visit(token, offset, file.slice(offset, next));
    offset = next;
  }
}

size_t startOfLine(StringRef text, size_t offset) { return text.rfind('\n', offset) + 1; }

/// Where the comment begins that ends on the line before `line`, or else `line`.
size_t startOfCommentAbove(StringRef text, size_t line) {
  if (line == 0) return 0;
  const size_t previous = startOfLine(text, line - 1);
  const StringRef content = text.slice(previous, line).trim();
  if (content.starts_with("//")) return startOfCommentAbove(text, previous);
  const size_t opening = text.take_front(line).rfind("/*");
  if (!content.ends_with("*/") || opening == StringRef::npos) return line;
  const size_t first = startOfLine(text, opening);
  const bool standsAlone =
      text.slice(first, opening).trim().empty() && text.slice(opening, line).count("*/") == 1;
  return standsAlone ? startOfCommentAbove(text, first) : line;
}

Margins marginsAt(StringRef text, size_t begin, size_t end, bool startsLine) {
  Margins margins{.startsLine = startsLine};
  if (startsLine) {
    const size_t line = startOfLine(text, begin);
    const size_t comment = startOfCommentAbove(text, line);
    margins.indent = text.slice(line, text.find_first_not_of(" \t", line));
    margins.above = text.slice(comment, line);
    margins.followsBlankLine =
        comment > 0 && text.slice(startOfLine(text, comment - 1), comment).trim().empty();
  }
  const StringRef rest = text.slice(end, text.find('\n', end)).rtrim();
  const StringRef comment = rest.ltrim();
  if ((comment.starts_with("//") && !comment.ends_with("\\")) ||
      (comment.starts_with("/*") && comment.find("*/") + 2 == comment.size())) {
    margins.after = rest;
  }
  return margins;
}

/// Joins tokens and the gaps between them, of which some have been removed.
class Writer {
 public:
  explicit Writer(size_t column) : firstColumn_(column) {}

  void addGap(std::string gap) {
    realign(gap);
    const bool hasContent = gap.find_first_not_of(" \t") != std::string::npos;
    if (!isPending_) {
      gap_ = std::move(gap);
    } else if (hasContent) {
      gap_ = StringRef(gap_).rtrim(blanks).str() + gap;
    }
    isPending_ = true;
  }

  void add(StringRef text) {
    if (text.empty()) return;
    const bool isBlank = StringRef(gap_).trim().empty();
    if (isBlank && (text_.empty() || text.starts_with(",") || text.starts_with("; "))) gap_.clear();
    if (gap_.empty() && !text_.empty() && wouldFuse(text_.back(), text.front())) gap_ = " ";
    text_ += std::exchange(gap_, "") + text.str();
    isPending_ = false;
  }

  /// Lines that the author aligned with a bracket move with it.
  void openBracket(size_t oldColumn) {
    const size_t line = text_.rfind('\n');
    const size_t column = line == std::string::npos ? firstColumn_ + text_.size()  //
                                                    : text_.size() - line - 1;
    brackets_.emplace_back(oldColumn, column);
  }
  void closeBracket() {
    if (!brackets_.empty()) brackets_.pop_back();
  }

  std::string take() { return std::move(text_); }

 private:
  static bool wouldFuse(char left, char right) {
    const auto isInWord = [](char each) { return llvm::isAlnum(each) || each == '_'; };
    return (isInWord(left) && isInWord(right)) || (left == '/' && right == '*') ||
           (left == right && StringRef("+-&|/").contains(left));
  }

  void realign(std::string& gap) const {
    const size_t line = gap.rfind('\n');
    if (line == std::string::npos || brackets_.empty()) return;
    const auto [oldColumn, column] = brackets_.back();
    if (gap.substr(line + 1) == std::string(oldColumn, ' ')) gap.resize(line + 1 + column, ' ');
  }

  size_t firstColumn_;
  std::string text_;
  std::string gap_;
  bool isPending_ = false;
  std::vector<std::pair<size_t, size_t>> brackets_;
};

}  // namespace

void Edits::wrap(Span span, const std::string& before, const std::string& after) {
  edits_[span.first].before += before;
  edits_[span.last].after.insert(0, after);
}

void Edits::replace(Span span, const std::string& text) {
  for (size_t token = span.first; token <= span.last; ++token) {
    edits_[token].text = token == span.first ? text : "";
    edits_[token].joinsPrevious = token != span.first;
  }
}

void Edits::cutOff(Span span) {
  erase(span);
  edits_[span.first].joinsPrevious = true;
}

const Edit* Edits::find(size_t token) const {
  const auto found = edits_.find(token);
  return found == edits_.end() ? nullptr : &found->second;
}

SourceText::SourceText(clang::Preprocessor& preprocessor, llvm::ArrayRef<clang::Token> tokens,
                       std::set<std::string> renamed)
    : preprocessor_(preprocessor),
      sources_(preprocessor.getSourceManager()),
      tokens_(tokens),
      renamed_(std::move(renamed)) {
  for (const clang::Token& token : tokens) {
    indices_[token.getLocation()] = spellings_.size();
    spellings_.push_back(preprocessor.getSpelling(token));
    if (token.getIdentifierInfo() != nullptr) identifiers_.insert(spellings_.back());
  }
  for (size_t index = 0; index < size(); ++index) respell(index);
}

void SourceText::respell(size_t index) {
  const StringRef word = spellings_[index];
  if (word == "__attribute__" && index + 3 < size()) {
    const Span whole{index, next(index + 2, ")")};
    const std::string& name = spellings_[index + 3];
    if (name == "shared") respellings_.replace(whole, "threadgroup");
    if (name == "aligned" && is(index + 4, "(") && index > 0 && is(index - 1, "struct") &&
        next(index + 5, ")") + 2 == whole.last) {
      respellings_.replace({index, index + 3}, "alignas");
      respellings_.cutOff({whole.last - 1, whole.last});
    }
    if (isOneOf(name, {"host", "device", "global", "constant", "grid_constant", "launch_bounds",
                       "always_inline"})) {
      respellings_.erase(whole);
    }
  } else if (isOneOf(word, {"__restrict__", "__restrict", "register", "__noinline__"})) {
    respellings_.erase({index, index});
  } else if (word == "extern" && is(index + 1, "\"C\"")) {
    respellings_.erase({index, index + 1});
  } else if (isOneOf(word, {"__inline__", "__inline"})) {
    respellings_.replace(index, "inline");
  } else if (word == "double") {
    respellings_.replace(index, "float");
  } else if (word == "long") {
    size_t other = index + 1;
    while (other < size() && isOneOf(spellings_[other], {"int", "signed", "unsigned"})) ++other;
    if (is(other, "long")) respellings_.cutOff({other, other});
  } else if (tokens_[index].is(clang::tok::numeric_constant) && word.contains_insensitive("ll")) {
    respellings_.replace(index, word.str().erase(word.find_insensitive("ll"), 1));
  } else if (renamed_.contains(spellings_[index]) && respellings_.find(index) == nullptr) {
    respellings_.replace(index, legalName(word));
  }
}

std::optional<size_t> SourceText::find(SourceLocation location) const {
  if (location.isInvalid()) return std::nullopt;
  if (const auto found = indices_.find(location); found != indices_.end()) return found->second;
  // Either half of a `>>` that closes two lists of template arguments.
  if (location.isMacroID()) return find(sources_.getImmediateExpansionRange(location).getBegin());
  const auto found = indices_.find(location.getLocWithOffset(-1));
  return found == indices_.end() ? std::nullopt : std::optional(found->second);
}

size_t SourceText::countBefore(SourceLocation location) const {
  const auto isBefore = [&](const clang::Token& token) {
    return sources_.isBeforeInTranslationUnit(sources_.getExpansionLoc(token.getLocation()),
                                              location);
  };
  return llvm::partition_point(tokens_, isBefore) - tokens_.begin();
}

clang::FileIDAndOffset SourceText::position(size_t index) const {
  return sources_.getDecomposedExpansionLoc(tokens_[index].getLocation());
}

unsigned SourceText::endOffset(size_t index) const {
  const SourceLocation last = sources_.getExpansionRange(tokens_[index].getLocation()).getEnd();
  return sources_.getFileOffset(last) +
         clang::Lexer::MeasureTokenLength(last, sources_, preprocessor_.getLangOpts());
}

size_t SourceText::startOfExpansion(size_t index) const {
  while (index > 0 && position(index - 1) == position(index)) --index;
  return index;
}

bool SourceText::isInMacroBody(size_t index) const {
  const SourceLocation location = tokens_[index].getLocation();
  return sources_.getSpellingLoc(location) != sources_.getFileLoc(location);
}

size_t SourceText::next(size_t index, StringRef text) const {
  for (int depth = 0; index + 1 < size() && (depth > 0 || !is(index, text)); ++index) {
    if (isOneOf(spellings_[index], {"(", "[", "{"})) ++depth;
    if (isOneOf(spellings_[index], {")", "]", "}"})) --depth;
  }
  return index;
}

size_t SourceText::startOfDeclaration(size_t index) const {
  while (index > 0 && !isOneOf(spellings_[index - 1], {";", "{", "}", ":"})) --index;
  return index;
}

std::string SourceText::legalName(StringRef name) const {
  std::string legal = name.str();
  if (!renamed_.contains(legal)) return legal;
  do {
    legal += '_';
  } while (mentions(legal));
  return legal;
}

bool SourceText::mentions(StringRef name) const {
  return identifiers_.contains(std::string_view(name)) || isMacro(name);
}

bool SourceText::isMacro(StringRef name) const { return preprocessor_.isMacroDefined(name); }

bool SourceText::mentions(Span span, StringRef name) const {
  return llvm::is_contained(
      llvm::ArrayRef(spellings_).slice(span.first, span.last + 1 - span.first), name);
}

Edit SourceText::editOf(size_t index, const Edits& edits) const {
  const Edit* own = edits.find(index);
  Edit edit = own != nullptr ? *own : Edit();
  const Edit* standing = respellings_.find(index);
  if (!edit.text && standing != nullptr) {
    edit.text = standing->text;
    edit.joinsPrevious = standing->joinsPrevious;
  }
  if (!edit.text) edit.text = spellings_[index];
  return edit;
}

bool SourceText::isSkipped(clang::FileID file, unsigned offset) const {
  const auto holds = [&](clang::SourceRange range) {
    const auto [rangeFile, begin] = sources_.getDecomposedLoc(range.getBegin());
    return rangeFile == file && begin <= offset && offset < sources_.getFileOffset(range.getEnd());
  };
  return llvm::any_of(preprocessor_.getPreprocessingRecord()->getSkippedRanges(), holds);
}

/// Of directives, only a plain `#pragma unroll` stays.
std::string SourceText::gapBefore(size_t index) const {
  const auto [file, end] = position(index);
  if (position(index - 1) == position(index)) {
    return tokens_[index].hasLeadingSpace() || tokens_[index].isAtStartOfLine() ? " " : "";
  }
  if (position(index - 1).first != file) return "\n";
  const StringRef text = sources_.getBufferData(file);
  const unsigned begin = endOffset(index - 1);
  if (text.slice(begin, end).trim().empty()) return text.slice(begin, end).str();

  static const llvm::Regex unroll("^# *pragma +unroll( +[0-9]+)?[ \t]*(//.*)?$");
  std::string gap;
  bool isInDirective = false;
  bool wasSkipped = false;
  const auto add = [&](const clang::Token& token, unsigned offset, StringRef part) {
    const bool isSpace = part.trim(" \t\n\\").empty();
    if (isSpace && part.count('\n') > part.count('\\')) isInDirective = false;
    const bool skips = isSkipped(position(index).first, offset);
    if (std::exchange(wasSkipped, skips) ? skips || isInDirective : isInDirective) return;
    if (token.is(clang::tok::hash)) {
      isInDirective = true;
      const StringRef line = text.slice(offset, text.find('\n', offset));
      const bool startsLoop = isOneOf(spellings_[index], {"for", "while", "do"});
      gap = startsLoop && !skips && unroll.match(line) ? gap + line.str()
                                                       : gap.substr(0, gap.rfind('\n'));
    } else if (isSpace || token.is(clang::tok::comment)) {
      gap += part;
    }
  };
  scan(text, begin, end, preprocessor_.getLangOpts(), add);
  return gap;
}

bool SourceText::canKeep(const clang::IdentifierInfo& name, size_t start, Macros& macros) const {
  const clang::MacroDirective* directive = preprocessor_.getLocalMacroDirectiveHistory(&name);
  if (directive == nullptr || macros.contains(name.getName().str())) return true;
  const clang::MacroInfo* macro = directive->getMacroInfo();
  if (macro == nullptr || macro->isBuiltinMacro()) return false;
  const bool isSystem = sources_.isInSystemHeader(macro->getDefinitionLoc());
  if (isSystem && isSharedMacro(name.getName())) return true;
  const auto [file, offset] = sources_.getDecomposedLoc(macro->getDefinitionLoc());
  // A definition is printed outside the text that uses it, and never undone.
  const bool isDefinedWithin = file == position(start).first && offset > position(start).second;
  if (directive->getPrevious() != nullptr || isDefinedWithin ||
      identifiers_.contains(std::string_view(name.getName())) || name.getName().starts_with("__") ||
      isReserved(name.getName()) || isLibraryName(name.getName()) ||
      (isSystem && macro->isFunctionLike())) {
    return false;
  }
  macros[name.getName().str()] = macro;
  return llvm::all_of(macro->tokens(), [&](const clang::Token& token) {
    const clang::IdentifierInfo* inner = token.getIdentifierInfo();
    if (inner == nullptr) return !token.isOneOf(clang::tok::hash, clang::tok::hashhash);
    return macro->getParameterNum(inner) >= 0 || canKeep(*inner, start, macros);
  });
}

/// The use as it was written, if all edits fall around it or within single arguments.
std::optional<std::string> SourceText::useOfMacro(Span expansion, const Edits& edits, size_t start,
                                                  Macros& macros) const {
  std::map<unsigned, std::string> arguments;
  std::string before;
  std::string after;
  for (size_t index = expansion.first; index <= expansion.last; ++index) {
    Edit edit = editOf(index, edits);
    if (!isInMacroBody(index)) {
      const unsigned offset =
          sources_.getDecomposedSpellingLoc(tokens_[index].getLocation()).second;
      const std::string text = edit.before + *edit.text + edit.after;
      if (arguments.emplace(offset, text).first->second != text) return std::nullopt;
      continue;
    }
    if (index == expansion.first) before = std::exchange(edit.before, "");
    if (index == expansion.last) after = std::exchange(edit.after, "");
    if (edit.before + *edit.text + edit.after != spellings_[index]) return std::nullopt;
  }

  std::string use;
  Macros needed;
  bool isSound = true;
  ptrdiff_t addedDepth = 0;
  const auto add = [&](const clang::Token& token, unsigned offset, StringRef written) {
    const auto argument = arguments.find(offset);
    const StringRef text = argument == arguments.end() ? written : StringRef(argument->second);
    addedDepth += text.count('(') - text.count(')') - written.count('(') + written.count(')');
    const bool addsComma = text.count(',') > written.count(',');
    const bool partsArguments = argument == arguments.end() && token.is(clang::tok::comma);
    isSound &= !(addsComma && addedDepth <= 0) && !(partsArguments && addedDepth != 0);
    if (argument == arguments.end() && token.is(clang::tok::raw_identifier)) {
      isSound &= canKeep(*preprocessor_.getIdentifierInfo(written), start, needed);
    }
    use += text;
  };
  const auto [file, begin] = position(expansion.first);
  scan(sources_.getBufferData(file), begin, endOffset(expansion.last), preprocessor_.getLangOpts(),
       add);
  if (!isSound || addedDepth != 0) return std::nullopt;
  macros.merge(needed);
  return before + use + after;
}

std::string SourceText::render(Span span, const Edits& edits, Macros& macros) const {
  const auto columnOf = [&](size_t index) {
    return sources_.getExpansionColumnNumber(tokens_[index].getLocation());
  };
  Writer writer(columnOf(span.first) - 1);
  for (size_t index = span.first; index <= span.last; ++index) {
    const Edit edit = editOf(index, edits);
    if (index > span.first && !edit.joinsPrevious) writer.addGap(gapBefore(index));
    const bool isExpanded = tokens_[index].getLocation().isMacroID();
    if (isExpanded && (index == 0 || position(index - 1) != position(index))) {
      size_t last = index;
      while (last + 1 < size() && position(last + 1) == position(index)) ++last;
      const auto use =
          last <= span.last ? useOfMacro({index, last}, edits, span.first, macros) : std::nullopt;
      if (use) {
        writer.add(*use);
        index = last;
        continue;
      }
    }
    writer.add(edit.before + *edit.text);
    if (isOneOf(spellings_[index], {"(", "[", "{"})) writer.openBracket(columnOf(index));
    if (isOneOf(spellings_[index], {")", "]", "}"})) writer.closeBracket();
    writer.add(edit.after);
  }
  return writer.take();
}

std::string SourceText::definitionOf(const clang::MacroInfo& macro) const {
  const auto range =
      clang::CharSourceRange::getTokenRange(macro.getDefinitionLoc(), macro.getDefinitionEndLoc());
  return "#define " +
         clang::Lexer::getSourceText(range, sources_, preprocessor_.getLangOpts()).str();
}

Margins SourceText::marginsOf(Span span) const {
  const auto [file, begin] = position(span.first);
  const StringRef text = sources_.getBufferData(file);
  if (startOfExpansion(span.first) != span.first) return {};
  const bool startsLine = span.first == 0 || position(span.first - 1).first != file ||
                          text.slice(endOffset(span.first - 1), begin).contains('\n');
  return marginsAt(text, begin, endOffset(span.last), startsLine);
}

Margins SourceText::marginsOf(const clang::MacroInfo& macro) const {
  const auto [file, begin] = sources_.getDecomposedLoc(macro.getDefinitionLoc());
  const size_t length = definitionOf(macro).size() - StringRef("#define ").size();
  return marginsAt(sources_.getBufferData(file), begin, begin + length, true);
}

std::string SourceText::headingOf(clang::FileID file) const {
  const StringRef text = sources_.getBufferData(file);
  size_t end = 0;
  if (text.starts_with("/*")) end = text.find("*/") + 2;
  while (text.substr(end).starts_with("//")) end = std::min(text.find('\n', end), text.size()) + 1;
  const StringRef heading = text.take_front(end).rtrim();
  return heading.empty() ? "" : heading.str() + "\n";
}

}  // namespace smelt::translate::metal
