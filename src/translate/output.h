// Writes a project without destroying what its user has changed.
#pragma once

#include "translate/config.h"
#include "translate/model.h"

namespace smelt::translate {

/// Holds the hash of each file as it was last written.
inline constexpr const char* manifestName = ".smelt-manifest.json";

/// Also removes what an earlier translation wrote and this one lacks, unless it has been edited.
/// Throws Failure before it changes anything if that would lose an edit, or the disk is full.
void writeFiles(const Files& files, const Path& folder, bool overwritesEdits);

}  // namespace smelt::translate
