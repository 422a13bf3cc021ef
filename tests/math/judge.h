// Measures results as CUDA's documentation does: in steps from the correctly rounded value.
#pragma once

#include "function.h"

struct Verdict {
  /// The largest errors, where the bound is in ulps and where it is absolute. Negative if nowhere.
  double ulps = -1, absolute = -1;
  unsigned judged = 0, failed = 0;
  std::string worstFailure;
};

/// With `flushes`, a subnormal argument may be read as zero and a subnormal result may be zero.
Verdict judge(const Function& function, const std::vector<Arguments>& samples,
              const std::vector<double>& results, bool flushes);
