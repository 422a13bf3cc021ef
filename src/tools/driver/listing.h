// The generated code as text, for --emit.
#pragma once

#include <llvm/Support/raw_ostream.h>

#include "compiler/device_compiler.h"
#include "tools/driver/options.h"

namespace smelt::driver {

/// Prints each kernel of `source` under a heading, which is a comment. Throws Failure.
void printListing(Listing kind, const std::string& source, const DeviceProgram& program,
                  llvm::raw_ostream& out);

}  // namespace smelt::driver
