#include "translate/swift/host/comments.h"

#include <clang/Lex/Lexer.h>

namespace smelt::translate::swift {

using namespace clang;

namespace {

/// Swift's block comments nest, and C's do not, so all become line comments.
std::string asLines(StringRef comment) {
  const bool block = comment.consume_front("/*") && comment.consume_back("*/");
  if (block) comment = comment.trim("* \t\n");
  std::string result;
  for (StringRef line : llvm::split(comment, '\n')) {
    line = line.trim();
    if (block && line.consume_front("*")) line = line.ltrim();
    if (line.consume_front("///<"))
      result += "//";
    else if (!line.starts_with("//"))
      result += line.empty() ? "//" : "// ";
    result += line.str() + "\n";
  }
  return result;
}

bool hasBlankLine(StringRef gap) {
  const StringRef whole = gap.split('\n').second;
  const size_t last = whole.rfind('\n');
  return last != StringRef::npos &&
         llvm::any_of(llvm::split(whole.take_front(last), '\n'),
                      [](StringRef line) { return line.trim().empty(); });
}

}  // namespace

Comments::Comments(const ASTContext& context, FileID file, ArrayRef<SourceRange> skipped)
    : sources_(context.getSourceManager()), file_(file), text_(sources_.getBufferData(file)) {
  Lexer lexer(sources_.getLocForStartOfFile(file), context.getLangOpts(), text_.begin(),
              text_.begin(), text_.end());
  lexer.SetCommentRetentionState(true);
  Token token;
  do {
    lexer.LexFromRawLexer(token);
    const auto holdsIt = [&](SourceRange range) {
      return range.fullyContains(token.getLocation());
    };
    if (token.isNot(tok::comment) || llvm::any_of(skipped, holdsIt)) continue;
    const unsigned begin = sources_.getFileOffset(token.getLocation());
    const unsigned end = begin + token.getLength();
    comments_.push_back({begin, end, asLines(text_.slice(begin, end))});
  } while (token.isNot(tok::eof));
}

unsigned Comments::offsetOf(SourceLocation place) const {
  if (place.isInvalid()) return 0;
  const auto [file, offset] = sources_.getDecomposedExpansionLoc(place);
  return file == file_ ? offset : 0;
}

bool Comments::startsLine(unsigned offset) const {
  const StringRef before = text_.take_front(offset).rtrim(" \t");
  return before.empty() || before.ends_with("\n");
}

std::string Comments::around(SourceRange range, const std::string& text) const {
  // What precedes a declaration on its line, such as `static`, is not always in its range.
  unsigned begin = text_.take_front(offsetOf(range.getBegin())).rfind('\n') + 1;
  while (text_.take_front(begin).ends_with("\\\n"))
    begin = text_.take_front(begin - 1).rfind('\n') + 1;
  std::string above;
  for (const Comment& comment : llvm::reverse(comments_)) {
    if (comment.end > begin) continue;
    const StringRef gap = text_.slice(comment.end, begin);
    if (!gap.trim().empty() || gap.count('\n') > 1 || !startsLine(comment.begin)) break;
    above.insert(0, comment.lines);
    begin = comment.begin;
  }
  unsigned cursor = offsetOf(range.getEnd());
  return above + finish(text, range.getEnd(), cursor);
}

std::string Comments::heading() const {
  std::string lines;
  unsigned end = 0;
  for (const Comment& comment : comments_) {
    const StringRef gap = text_.slice(end, comment.begin);
    if (!gap.trim().empty() || (end != 0 && hasBlankLine(gap))) break;
    lines += comment.lines;
    end = comment.end;
  }
  const StringRef next = text_.drop_front(end).split('\n').second.split('\n').first.trim();
  const bool apart = next.empty() || (next.starts_with("#") && !next.starts_with("#define"));
  return apart ? lines : "";
}

std::string Comments::upTo(SourceLocation place, unsigned& cursor) const {
  const unsigned end = offsetOf(place);
  if (end <= cursor) return "";
  std::string lines;
  const auto skipTo = [&](unsigned offset) {
    if (hasBlankLine(text_.slice(cursor, offset))) lines += "\n";
    cursor = offset;
  };
  for (const Comment& comment : comments_) {
    if (comment.begin < cursor || comment.begin >= end) continue;
    skipTo(comment.begin);
    lines += comment.lines;
    cursor = comment.end;
  }
  skipTo(end);
  return lines;
}

std::string Comments::finish(const std::string& text, SourceLocation place,
                             unsigned& cursor) const {
  if (place.isInvalid()) return text;
  const unsigned last = offsetOf(sources_.getExpansionRange(place).getEnd());
  const size_t end = text_.find('\n', last);
  std::string lines;
  for (const Comment& comment : comments_) {
    if (comment.begin < cursor || comment.begin >= end) continue;
    lines += comment.lines;
    cursor = comment.end;
  }
  cursor = std::max(cursor, last);
  const bool trails = StringRef(lines).count('\n') == 1 && StringRef(text).count('\n') == 1;
  return trails ? text.substr(0, text.size() - 1) + "  " + lines : lines + text;
}

}  // namespace smelt::translate::swift
