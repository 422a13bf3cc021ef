// Puts the printed declarations of all source files together, as .metal files and shared headers.
#pragma once

#include <map>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "translate/metal/source_text.h"
#include "translate/model.h"

namespace smelt::translate::metal {

/// A declaration or a macro, or the text that opens or closes a struct or a namespace.
struct Piece {
  enum class Role : uint8_t { Whole, Opens, Closes };
  /// Its offset in its file, its place within the use of a macro, and which of several versions of
  /// one function it is.
  using Key = std::tuple<size_t, size_t, std::string>;

  std::string file;  ///< As in a Place.
  Key key;
  Role role = Role::Whole;
  Margins margins;
  std::string text;
  std::set<std::string> needs;  ///< The files of the pieces that it uses.
};

/// What the kernels of one source file need.
struct Shader {
  struct Source {
    std::string heading;
    std::string tokens;  ///< They tell whether two source files saw a header alike.
  };

  std::string source;         ///< As in a Place.
  std::string path;           ///< Of the .metal file.
  std::vector<Piece> pieces;  ///< In the order that the compiler read them.
  std::map<std::string, Source> sources;
  bool fusesMultiplyAdd = true;
  bool isSelfContained = false;  ///< What comes from its headers cannot stand apart from it.
};

Files layOut(const std::vector<Shader>& shaders);

}  // namespace smelt::translate::metal
