// Source that nvcc takes, and that Clang takes with the same meaning once a few words are added.
#pragma once

#include "compiler/frontend/diagnostic_log.h"

namespace smelt {

struct RefusedSource;
class TokenEdits;

/// Adds the words that would avoid an error at token `index`. Returns whether there are any.
bool repairError(const DiagnosticLog::Error& error, size_t index, const RefusedSource& source,
                 TokenEdits& edits);

/// threadIdx and its kin are of types of our own, which only convert to uint3 and dim3. This
/// converts them wherever they are used whole. Returns whether they are.
bool convertBuiltins(const RefusedSource& source, TokenEdits& edits);

}  // namespace smelt
