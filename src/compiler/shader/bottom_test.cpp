#include "compiler/shader/bottom_test.h"

#include <llvm/ADT/STLExtras.h>

namespace smelt::shader {
namespace {

using Instructions = llvm::ArrayRef<Instruction*>;

bool assigns(const Instruction* each, Op kindOfVariable) {
  return each->op == Op::Assign && each->operands[0]->op == kindOfVariable;
}

bool breaks(Instructions region) {
  return llvm::any_of(region, [](const Instruction* each) {
    return each->op == Op::Break ||
           (each->op == Op::If && (breaks(each->body) || breaks(each->otherwise)));
  });
}

}  // namespace

std::optional<BottomTest> findBottomTest(const Region& loopBody) {
  Instructions rest = loopBody;
  while (!rest.empty() && assigns(rest.back(), Op::LoopVariable)) rest = rest.drop_back();
  if (rest.empty() || rest.back()->op != Op::If || breaks(rest.drop_back())) return std::nullopt;
  const Instruction& choice = *rest.back();
  if (choice.body.empty() == choice.otherwise.empty()) return std::nullopt;
  const Instructions arm = choice.otherwise.empty() ? choice.body : choice.otherwise;
  const auto passesResult = [](const Instruction* each) { return assigns(each, Op::Variable); };
  if (arm.back()->op != Op::Break || !llvm::all_of(arm.drop_back(), passesResult))
    return std::nullopt;
  return BottomTest{.before = rest.drop_back(),
                    .condition = choice.operands[0],
                    .leavesIfTrue = choice.otherwise.empty(),
                    .onLeaving = arm.drop_back(),
                    .onRepeating = Instructions(loopBody).drop_front(rest.size())};
}

}  // namespace smelt::shader
