// The header that gives readable kernels what CUDA has and Metal lacks.
#pragma once

#include <string>

#include <llvm/ADT/StringRef.h>

#include "translate/model.h"

namespace smelt::translate::metal {

inline constexpr const char* supportHeaderName = "cuda_support.h";

bool isSupportName(llvm::StringRef name);

/// It holds only what the files use.
std::string supportHeaderFor(const Files& files);

}  // namespace smelt::translate::metal
