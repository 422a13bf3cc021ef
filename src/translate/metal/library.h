// Metal's equivalents of the functions of CUDA and of the C++ library.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include <llvm/ADT/StringRef.h>

namespace smelt::translate::metal {

struct Equivalent {
  enum class Kind : uint8_t {
    Same,     ///< It stays as it is.
    Math,     ///< Each argument takes the result's type.
    Call,     ///< Each argument takes its parameter's type.
    Infix,    ///< `text` is an operator.
    Load,     ///< It reads what its argument points to.
    Atomic,   ///< Its first argument is the address.
    Barrier,  ///< It has no arguments that matter.
    Shuffle,  ///< Its first argument is a mask that does not matter.
    Count,    ///< A barrier with a vote, which needs a word of threadgroup memory.
  };
  enum class Meets : uint8_t { Nobody, Warp, Block };

  Kind kind = Kind::Call;
  /// What takes the place of the name. Parentheses that it opens are closed after the call.
  std::string text;
  Meets meets = Meets::Nobody;
};

/// `name` has no namespace. That of a method is as in "thread_block::sync".
std::optional<Equivalent> equivalentOf(llvm::StringRef name);

}  // namespace smelt::translate::metal
