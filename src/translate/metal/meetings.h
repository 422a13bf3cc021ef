// Checks that threads meet in Metal where they did in CUDA. There, threads that wait at different
// barriers or shuffles join up, and each thread makes progress while others spin.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "translate/metal/facts.h"

namespace smelt::translate::metal {

/// Why a kernel cannot be printed: a clause, such as "it uses goto".
struct Refusal {
  clang::SourceLocation location;
  std::string reason;
};

/// What a stretch of code does that involves other threads.
struct Meetings {
  /// Of one kind of meeting: that of a block, or of a warp.
  struct Kind {
    bool happens = false;
    /// Some threads go past one that others wait at, so they must not come to another.
    bool isSkipped = false;
  };

  Kind block;
  Kind warp;
  bool polls = false;  ///< It reads an atomic value in a way that could wait for a change.
};

using MeetingsOfCalls = std::map<const clang::Stmt*, Meetings>;

/// Sets `refusal` unless that is set already.
Meetings findMeetings(const clang::Stmt& body, const Facts& facts, const MeetingsOfCalls& calls,
                      std::optional<Refusal>& refusal);

}  // namespace smelt::translate::metal
