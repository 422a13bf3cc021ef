// The arguments at which the sweep tries a function.
#pragma once

#include "function.h"

/// Special values in every combination, and `count` random arguments that are the same each run.
std::vector<Arguments> makeSamples(const Function& function, unsigned count);
