#include "translate/metal/meetings.h"

#include <clang/AST/StmtCXX.h>

namespace smelt::translate::metal {
using namespace clang;

namespace {

bool hasJump(const Stmt* statement) {
  return statement != nullptr && (isa<ReturnStmt, BreakStmt, ContinueStmt>(statement) ||
                                  llvm::any_of(statement->children(), hasJump));
}

Meetings either(Meetings a, const Meetings& b) {
  for (const auto kind : {&Meetings::block, &Meetings::warp}) {
    (a.*kind).happens |= (b.*kind).happens;
    (a.*kind).isSkipped |= (b.*kind).isSkipped;
  }
  a.polls |= b.polls;
  return a;
}

class Finder {
 public:
  Finder(const Facts& facts, const MeetingsOfCalls& calls, std::optional<Refusal>& refusal)
      : facts_(facts), calls_(calls), refusal_(refusal) {}

  Meetings of(const Stmt* statement) {
    if (statement == nullptr) return {};
    if (const auto* branch = dyn_cast<IfStmt>(statement)) {
      return ofBranch(*statement, branch->getThen(), branch->getElse());
    }
    if (const auto* choice = dyn_cast<ConditionalOperator>(statement)) {
      return ofBranch(*statement, choice->getTrueExpr(), choice->getFalseExpr());
    }
    const auto* operation = dyn_cast<BinaryOperator>(statement);
    if (operation != nullptr && operation->isLogicalOp()) {
      return ofBranch(*statement, operation->getRHS(), nullptr);
    }
    Meetings all;
    for (const Stmt* child : statement->children()) all = inOrder(all, of(child), child);
    if (const auto call = calls_.find(statement); call != calls_.end()) {
      all = inOrder(all, call->second, statement);
    }
    const bool meets = all.block.happens || all.warp.happens;
    refuseIf(isa<LambdaExpr>(statement) && (meets || all.polls), *statement,
             "it synchronises within a lambda");
    refuseIf(isa<SwitchStmt>(statement) && meets && facts_.diverges(*statement), *statement, apart);
    return isLoop(*statement) ? ofLoop(*statement, all) : all;
  }

 private:
  static constexpr const char* apart = "its threads may have to meet from different places";

  void refuseIf(bool found, const Stmt& statement, const char* reason) {
    if (found && !refusal_) refusal_ = {statement.getBeginLoc(), reason};
  }

  Meetings inOrder(const Meetings& first, const Meetings& second, const Stmt* later) {
    if (later == nullptr) return first;
    refuseIf((first.block.isSkipped && second.block.happens) ||
                 (first.warp.isSkipped && second.warp.happens),
             *later, apart);
    return either(first, second);
  }

  Meetings ofBranch(const Stmt& branch, const Stmt* taken, const Stmt* other) {
    const Meetings a = of(taken);
    const Meetings b = of(other);
    Meetings arms = either(a, b);
    if ((arms.block.happens || arms.warp.happens) && facts_.diverges(branch)) {
      refuseIf((a.block.happens && b.block.happens) || (a.warp.happens && b.warp.happens), branch,
               apart);
      arms.block.isSkipped |= arms.block.happens;
      // A warp operation may be for some lanes alone. But if they then leave, what follows is as
      // good as the other arm.
      arms.warp.isSkipped |=
          (a.warp.happens && hasJump(taken)) || (b.warp.happens && hasJump(other));
    }
    return inOrder(of(conditionOf(branch)), arms, &branch);
  }

  Meetings ofLoop(const Stmt& loop, Meetings round) {
    const bool isCounted = isa<CXXForRangeStmt>(loop) || facts_.counterOf(loop) != nullptr;
    refuseIf(round.polls && !isCounted, loop, "it may wait in a loop for another thread");
    round = inOrder(round, round, &loop);
    round.block.isSkipped |= round.block.happens && facts_.diverges(loop);
    return round;
  }

  const Facts& facts_;
  const MeetingsOfCalls& calls_;
  std::optional<Refusal>& refusal_;
};

}  // namespace

Meetings findMeetings(const Stmt& body, const Facts& facts, const MeetingsOfCalls& calls,
                      std::optional<Refusal>& refusal) {
  return Finder(facts, calls, refusal).of(&body);
}

}  // namespace smelt::translate::metal
