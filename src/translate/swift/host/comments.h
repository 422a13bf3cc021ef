// The author's comments, found again by their place in the source.
#pragma once

#include <string>
#include <vector>

#include "translate/swift/host/syntax.h"

namespace smelt::translate::swift {

/// The comments of one file. They come back as whole lines of Swift.
class Comments {
 public:
  /// Leaves out those within the code that the preprocessor `skipped`.
  Comments(const clang::ASTContext& context, clang::FileID file,
           llvm::ArrayRef<clang::SourceRange> skipped);

  /// `text`, with the comments just above the range and after it on its last line.
  std::string around(clang::SourceRange range, const std::string& text) const;
  /// What opens the file, unless it belongs to the first declaration.
  std::string heading() const;

  /// Those from `cursor` up to `place`, and the blank lines between them. Moves the cursor there.
  std::string upTo(clang::SourceLocation place, unsigned& cursor) const;
  /// `text`, with those from `cursor` to the end of `place`'s line. Moves the cursor past them.
  std::string finish(const std::string& text, clang::SourceLocation place, unsigned& cursor) const;
  unsigned offsetOf(clang::SourceLocation place) const;

 private:
  struct Comment {
    unsigned begin;
    unsigned end;
    std::string lines;
  };

  bool startsLine(unsigned offset) const;

  const clang::SourceManager& sources_;
  clang::FileID file_;
  llvm::StringRef text_;
  std::vector<Comment> comments_;
};

}  // namespace smelt::translate::swift
