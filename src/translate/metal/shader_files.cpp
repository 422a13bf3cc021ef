#include "translate/metal/shader_files.h"

#include <filesystem>

#include "translate/metal/support_header.h"

namespace smelt::translate::metal {
namespace {

using llvm::StringRef;
using Path = std::filesystem::path;

struct Header {
  Shader::Source source;
  std::map<Piece::Key, Piece> pieces;
  std::set<std::string> needs;
};
using Headers = std::map<std::string, Header>;

bool spansLines(const Piece& piece) { return StringRef(piece.text).contains('\n'); }

std::string separator(const Piece& previous, const Piece& piece) {
  const bool isAtEdge = previous.role == Piece::Role::Opens || piece.role == Piece::Role::Closes;
  if (!piece.margins.startsLine && previous.margins.after.empty() &&
      !previous.text.starts_with('#') && !spansLines(piece)) {
    return " ";
  }
  const bool standsApart = spansLines(previous) || spansLines(piece) || previous.file != piece.file;
  const bool opensStruct =
      previous.role == Piece::Role::Opens && !previous.text.starts_with("namespace");
  const bool isBlank =
      (piece.margins.followsBlankLine && !opensStruct) || (standsApart && !isAtEdge);
  return isBlank ? "\n\n" : "\n";
}

std::string join(const std::vector<Piece>& pieces, StringRef heading) {
  std::string text;
  const Piece* previous = nullptr;
  for (const Piece& piece : pieces) {
    const bool isLabel = piece.text.ends_with(':');
    if (isLabel && ((&piece + 1)->role == Piece::Role::Closes || (&piece + 1)->text.ends_with(':')))
      continue;
    if (previous != nullptr) text += separator(*previous, piece);
    if (piece.margins.above != heading) text += piece.margins.above;
    text += piece.margins.indent + piece.text + piece.margins.after;
    previous = &piece;
  }
  return text + "\n";
}

std::string include(const std::string& path, const std::string& from) {
  return "#include \"" + Path(path).lexically_relative(Path(from).parent_path()).generic_string() +
         "\"\n";
}

/// Adds `file` to `order` after all that it needs. False if that includes the file itself, or one
/// that is no header.
bool addInOrder(const std::string& file, const Headers& headers, std::vector<std::string>& order,
                std::set<std::string> open = {}) {
  if (llvm::is_contained(order, file)) return true;
  if (!headers.contains(file) || !open.insert(file).second) return false;
  for (const std::string& other : headers.at(file).needs) {
    if (!addInOrder(other, headers, order, open)) return false;
  }
  order.push_back(file);
  return true;
}

/// Adds what a shader has of its headers, unless it differs from what other shaders have.
bool share(const Shader& shader, Headers& shared) {
  Headers headers = shared;
  for (const Piece& piece : shader.pieces) {
    if (piece.file == shader.source) continue;
    const Shader::Source& source = shader.sources.at(piece.file);
    Header& header = headers.try_emplace(piece.file, Header{.source = source}).first->second;
    if (header.source.tokens != source.tokens ||
        header.pieces.emplace(piece.key, piece).first->second.text != piece.text) {
      return false;
    }
    header.needs.insert(piece.needs.begin(), piece.needs.end());
    header.needs.erase(piece.file);
  }
  std::vector<std::string> order;
  for (const auto& [file, header] : headers) {
    if (!addInOrder(file, headers, order)) return false;
  }
  shared = std::move(headers);
  return true;
}

class Layout {
 public:
  explicit Layout(const std::vector<Shader>& shaders) {
    std::vector<bool> shares;
    for (const Shader& shader : shaders) {
      shares.push_back(!shader.isSelfContained && shader.fusesMultiplyAdd &&
                       share(shader, headers_));
      files_[shader.path];
    }
    files_[supportHeaderName];
    for (const auto& [file, header] : headers_) {
      Path path = Path(file).replace_extension(".h");
      while (files_.contains(path)) path.replace_filename(path.stem().string() + "_.h");
      files_[paths_[file] = path];
    }
    for (const auto& [file, header] : headers_) addHeader(paths_[file], header);
    for (const auto& [shader, isShared] : llvm::zip(shaders, shares)) addShader(shader, isShared);
    files_[supportHeaderName] = supportHeaderFor(files_);
  }

  Files take() { return std::move(files_); }

 private:
  std::string includes(const std::set<std::string>& needs, const std::string& from) const {
    std::string text = include(supportHeaderName, from);
    for (const std::string& file : needs) text += include(paths_.at(file), from);
    return text + "\n";
  }

  void addHeader(const std::string& path, const Header& header) {
    const auto pieces = llvm::make_second_range(header.pieces);
    files_[path] = header.source.heading + "#pragma once\n\n" + includes(header.needs, path) +
                   join({pieces.begin(), pieces.end()}, header.source.heading);
  }

  void addShader(const Shader& shader, bool sharesHeaders) {
    std::vector<Piece> own;
    std::set<std::string> needs;
    for (const Piece& piece : shader.pieces) {
      if (sharesHeaders && piece.file != shader.source) {
        needs.insert(piece.file);
      } else {
        own.push_back(piece);
      }
    }
    const std::string& heading = shader.sources.at(shader.source).heading;
    files_[shader.path] = heading + includes(needs, shader.path) +
                          (shader.fusesMultiplyAdd ? "" : "#pragma METAL fp contract(off)\n\n") +
                          join(own, heading);
  }

  Headers headers_;
  std::map<std::string, std::string> paths_;
  Files files_;
};

}  // namespace

Files layOut(const std::vector<Shader>& shaders) {
  return shaders.empty() ? Files() : Layout(shaders).take();
}

}  // namespace smelt::translate::metal
