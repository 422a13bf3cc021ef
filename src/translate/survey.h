// What a program calls and computes with, as its unoptimised IR shows.
#pragma once

#include <set>
#include <string>

#include "translate/program.h"
#include "translate/translate.h"

namespace smelt::translate {

/// Doubles and 64-bit atomics in the unit's device code.
void reportSlowCode(const Program& program, const Unit& unit, Findings& findings);

/// Calls of the libraries, calls that cannot work, and shared memory that does not fit on the chip.
/// With `withRuntime`, also what becomes of each call of the runtime.
void reportCalls(const Program& program, bool withRuntime, Findings& findings);

/// The functions that the host code needs from elsewhere.
std::set<std::string> importedFunctions(const Program& program);

/// Of cublas, cudnn, cufft and curand, those that the host code calls.
std::vector<std::string> librariesOf(const Program& program);

/// Sets `addressIsTaken` for each kernel, and `whyCompiled` for those that need the runtime.
void markKernelsForCompiler(Program& program);

/// Whether kernels may be given memory whose address differs on the GPU.
bool sharesMemoryWithHost(const Program& program);

}  // namespace smelt::translate
