// What `smelt translate` and `smelt check` do. A fault in a source is a finding; any other, such as
// a missing input or a wrong config, is thrown as driver::Failure.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "tools/driver/toolkit.h"
#include "translate/config.h"
#include "translate/model.h"

namespace smelt::translate {

struct Input {
  Path path;  ///< A source file, or a folder of them.
  Config config;
  driver::Toolkit toolkit;
};

enum class HostLanguage : uint8_t { Swift, ObjectiveC };

struct Output {
  Path folder;
  HostLanguage language = HostLanguage::Swift;
  bool overwritesEdits = false;
};

/// Sorted by place.
using Findings = std::vector<Finding>;

inline bool anyIs(const Findings& findings, Finding::Kind kind) {
  return std::ranges::find(findings, kind, &Finding::kind) != findings.end();
}

/// Writes a project for each program of the input, without the files that have errors.
Findings translate(const Input& input, const Output& output);

/// What would not port, would be slow, or would go to a library of Apple's.
Findings check(const Input& input);

/// The .metal files that a project's folder Shaders would hold.
Files translateKernels(const Input& input, Findings& findings);

}  // namespace smelt::translate
