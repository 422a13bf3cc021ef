// Decides, round by round, which threads of a kernel in resumable form may go on.
#include "schedule.h"

#include "support.h"

namespace smelt::schedule {
namespace {

// The last round in which any thread was live, and in which any was live and not at a barrier.
// Whatever they hold at first can only cost a round.
__attribute__((shared)) uint32_t lastLiveRound;
__attribute__((shared)) uint32_t lastBusyRound;

/// Added to the stop of a thread that ran in this round.
constexpr uint32_t hasMoved = 1U << 31;

INLINE Wait waitOf(uint32_t stop) { return Wait(stop % (1U << waitBits)); }
INLINE bool hasMask(Wait wait) { return wait >= Wait::WarpBarrier; }
INLINE bool needsLockstep(Wait wait) { return wait == Wait::Converge || wait == Wait::ActiveMask; }

/// How a thread's warp stands.
struct Survey {
  uint32_t together = 0;  ///< The lanes at the same operation.
  uint32_t votes = 0;     ///< Those of them whose value is not zero.
  uint32_t live = 0;
  bool moved = false;
  bool isFirst = true;   ///< No lane waits at an earlier warp operation.
  bool isAhead = false;  ///< One does, and might still come this way without this thread's help.
};

INLINE Survey surveyWarp(const Slot* warp, uint32_t stop, uint32_t mask) {
  const Wait wait = waitOf(stop);
  Survey survey;
#pragma nounroll
  for (unsigned lane = 0; lane < lanesInWarp(); ++lane) {
    const Slot other = warp[lane];
    const uint32_t otherStop = other.stop & ~hasMoved;
    const Wait otherWait = waitOf(otherStop);
    const bool isTogether =
        hasMask(wait) ? otherWait == wait && other.mask == mask : otherStop == stop;
    const bool isEarlier = otherWait >= Wait::Converge && otherStop < stop;
    const bool waitsForThis = hasMask(otherWait) && (other.mask >> laneOfThread() & 1) != 0;
    survey.together |= uint32_t(isTogether) << lane;
    survey.votes |= uint32_t(isTogether && other.value != 0) << lane;
    survey.live |= uint32_t(otherWait != Wait::Done) << lane;
    survey.moved |= other.stop != otherStop;
    survey.isFirst &= !isEarlier;
    survey.isAhead |= isEarlier && !waitsForThis;
  }
  return survey;
}

INLINE bool mayPass(const Survey& survey, Wait wait, uint32_t mask) {
  // A mask that names lanes which never come would hang the warp. Like hardware that runs in
  // lockstep, go on without them.
  if (!survey.moved && survey.isFirst) return true;
  return needsLockstep(wait) ? !survey.isAhead : (mask & survey.live & ~survey.together) == 0;
}

}  // namespace

/// Every thread of the block calls this once a round, with the Verdict that it got last.
EXPORT uint64_t __smelt_schedule(Slot* slots, uint32_t round, uint32_t lastVerdict, uint32_t stop,
                                 uint32_t mask, uint32_t value, uint32_t sourceLane) {
  const Wait wait = waitOf(stop);
  slots[__smelt_thread_rank()] = {Verdict(lastVerdict) == Verdict::Resume ? stop | hasMoved : stop,
                                  mask, value};
  if (wait != Wait::Done) lastLiveRound = round;
  if (wait > Wait::Barrier) lastBusyRound = round;
  __smelt_barrier();

  bool resumes = wait == Wait::Yield || (wait == Wait::Barrier && lastBusyRound != round);
  uint32_t result = 0;
  if (wait >= Wait::Converge) {
    const Slot* warp = slots + firstRankOfWarp();
    const Survey survey = surveyWarp(warp, stop, mask);
    resumes = mayPass(survey, wait, mask);
    result = wait == Wait::Ballot ? survey.votes & mask : survey.together;
    const unsigned lane = sourceLane % warpSize;
    if (wait == Wait::Shuffle) result = (survey.together >> lane & 1) != 0 ? warp[lane].value : 0;
  }
  Verdict verdict = resumes ? Verdict::Resume : Verdict::Stay;
  if (lastLiveRound != round) verdict = Verdict::AllDone;
  __smelt_barrier();
  return uint64_t(result) << 32 | uint32_t(verdict);
}

}  // namespace smelt::schedule
