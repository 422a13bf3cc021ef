// Findings and projects, put into words.
#pragma once

#include <string>

#include "translate/translate.h"

namespace smelt::translate {

/// A line for each, as "file:line: kind: message".
std::string asText(const Findings& findings);

std::string asJson(const Findings& findings);

/// A project's REPORT.md.
std::string asMarkdown(const Findings& findings);

/// A project's README.md, around the sections that depend on its language.
std::string readmeOf(const std::string& name, const std::string& sections);

}  // namespace smelt::translate
