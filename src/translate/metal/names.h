// The names that Metal has taken.
#pragma once

#include <llvm/ADT/StringRef.h>

namespace smelt::translate::metal {

/// A keyword, a built-in type, a macro or a name of the support header: no declaration may use it.
bool isReserved(llvm::StringRef name);

/// It is in the namespace `metal`, so a declaration at program scope may be ambiguous.
bool isLibraryName(llvm::StringRef name);

/// Of those, one that other functions may overload.
bool isLibraryFunction(llvm::StringRef name);

/// A macro that means the same in C and in Metal.
bool isSharedMacro(llvm::StringRef name);

}  // namespace smelt::translate::metal
