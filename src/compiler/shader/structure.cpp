#include "compiler/shader/structure.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

namespace smelt::shader {
namespace {

using llvm::BasicBlock;
using Blocks = llvm::SmallVector<BasicBlock*, 2>;
using Targets = llvm::SmallSetVector<BasicBlock*, 4>;

constexpr Type boolType = {Scalar::Bool};

class Structurer {
 public:
  Structurer(llvm::Function& source, Function& function, Translator& translator)
      : function_(function), translator_(translator), dominators_(source), loops_(dominators_) {
    for (BasicBlock* block : llvm::ReversePostOrderTraversal<llvm::Function*>(&source)) {
      if (!block->isEntryBlock()) place(*block);
    }
  }

  void run(BasicBlock& entry) {
    addNode(entry, function_.body);
    removeUnusedFlags(function_.body);
  }

 private:
  void place(BasicBlock& block) {
    BasicBlock* dominator = dominators_.getNode(&block)->getIDom()->getBlock();
    const llvm::Loop* left = nullptr;
    for (const llvm::Loop* loop = loops_.getLoopFor(dominator);
         loop != nullptr && !loop->contains(&block); loop = loop->getParentLoop()) {
      left = loop;
    }
    if (left != nullptr) {
      loopFollowers_[left].push_back(&block);
    } else if (!loops_.isLoopHeader(&block) && block.getSinglePredecessor() == nullptr) {
      followers_[dominator].push_back(&block);
    }
  }

  // Each `add` returns the blocks to which control is bound when it runs off the end of the code
  // added. A loop's header among them stands for its next round.

  Targets addNode(BasicBlock& block, Region& region) {
    return loops_.isLoopHeader(&block) ? addLoop(*loops_.getLoopFor(&block), region)
                                       : addBlock(block, region);
  }

  Targets addBlock(BasicBlock& block, Region& region) {
    for (llvm::Instruction& instruction : block) {
      if (auto* phi = llvm::dyn_cast<llvm::PHINode>(&instruction)) {
        readPhi(*phi, region);
      } else if (!instruction.isTerminator()) {
        translator_.translate(instruction, region);
      }
    }
    const Blocks followers = followers_.lookup(&block);
    declare(followers, block, region);
    return addFollowers(followers, addTerminator(*block.getTerminator(), region), region);
  }

  Targets addLoop(const llvm::Loop& loop, Region& region) {
    const Blocks followers = loopFollowers_.lookup(&loop);
    declare(followers, *loop.getLoopPreheader(), region);
    for (llvm::PHINode& phi : loop.getHeader()->phis()) {
      const Instruction* initial =
          translator_.valueOf(phi.getIncomingValueForBlock(loop.getLoopPreheader()));
      declareVariable(phi, Op::LoopVariable, region)->operands = {initial};
    }
    const bool staysRolled = llvm::getBooleanLoopAttribute(&loop, "llvm.loop.unroll.disable");
    addBlock(*loop.getHeader(),
             append(region, {.op = Op::Loop, .immediate = staysRolled ? 1U : 0U})->body);

    // Leaving several loops takes a break from each.
    Targets pending = exits_.lookup(&loop);
    const llvm::Loop* parent = loop.getParentLoop();
    for (BasicBlock* target : Blocks(pending.getArrayRef())) {
      if (parent == nullptr || parent->contains(target)) continue;
      append(enter(*target, pending, region), {.op = Op::Break});
      exits_[parent].insert(target);
    }
    return addFollowers(followers, std::move(pending), region);
  }

  Targets addFollowers(const Blocks& followers, Targets pending, Region& region) {
    for (BasicBlock* follower : followers) {
      const Targets next = addNode(*follower, enter(*follower, pending, region));
      pending.insert_range(next);
    }
    return pending;
  }

  /// Takes `target` from `pending`, and returns a region that only what is bound for it enters.
  Region& enter(BasicBlock& target, Targets& pending, Region& region) {
    pending.remove(&target);
    if (pending.empty()) return region;
    const Instruction* flag = flags_[&target];
    unusedFlags_.erase(flag);
    const Instruction* isBound =
        append(region, {.op = Op::Read, .type = boolType, .operands = {flag}});
    return append(region, {.op = Op::If, .operands = {isBound}})->body;
  }

  Targets addTerminator(llvm::Instruction& terminator, Region& region) {
    BasicBlock& block = *terminator.getParent();
    if (const auto* exit = llvm::dyn_cast<llvm::ReturnInst>(&terminator)) {
      Instruction* instruction = append(region, {.op = Op::Return});
      if (const llvm::Value* result = exit->getReturnValue())
        instruction->operands = {translator_.valueOf(result)};
      return {};
    }
    const auto* branch = llvm::dyn_cast<llvm::BranchInst>(&terminator);
    if (branch == nullptr) {
      translator_.reject(terminator);
      return {};
    }
    if (branch->isUnconditional()) return addEdge(block, *branch->getSuccessor(0), region);

    Instruction* choice =
        append(region, {.op = Op::If, .operands = {translator_.valueOf(branch->getCondition())}});
    Targets pending = addEdge(block, *branch->getSuccessor(0), choice->body);
    const Targets others = addEdge(block, *branch->getSuccessor(1), choice->otherwise);
    // If one arm leaves, the other need not nest.
    const bool bodyRests =
        others.empty() && (!pending.empty() || choice->body.size() > choice->otherwise.size());
    if (bodyRests || pending.empty()) {
      llvm::append_range(region, std::exchange(bodyRests ? choice->body : choice->otherwise, {}));
    }
    pending.insert_range(others);
    return pending;
  }

  Targets addEdge(BasicBlock& from, BasicBlock& to, Region& region) {
    const Instruction* flag = flags_.lookup(&to);
    const bool repeats = dominators_.dominates(&to, &from);
    if (flag == nullptr && !repeats) return addNode(to, region);

    for (const llvm::PHINode& phi : to.phis()) {
      const llvm::Value* value = phi.getIncomingValueForBlock(&from);
      if (llvm::isa<llvm::UndefValue>(value) || value == initialValues_.lookup(&phi)) continue;
      append(region,
             {.op = Op::Assign, .operands = {variables_[&phi], translator_.valueOf(value)}});
    }
    if (!repeats)
      append(region, {.op = Op::Assign, .operands = {flag, translator_.constant(boolType, 1)}});
    const llvm::Loop* loop = loops_.getLoopFor(&from);
    Targets pending;
    if (loop == nullptr || loop->contains(&to)) {
      pending.insert(&to);
    } else {
      append(region, {.op = Op::Break});
      exits_[loop].insert(&to);
    }
    return pending;
  }

  /// The value that most edges bring, if there are several and it is known at the end of `before`.
  /// Starting with it spares those edges an assignment, which matters where hundreds meet.
  const llvm::Value* commonValue(const llvm::PHINode& phi, const BasicBlock& before) const {
    llvm::SmallDenseMap<const llvm::Value*, unsigned> counts;
    const llvm::Value* common = nullptr;
    unsigned most = 1;
    for (const llvm::Value* value : phi.incoming_values()) {
      if (llvm::isa<llvm::UndefValue>(value) || ++counts[value] <= most) continue;
      if (!dominators_.dominates(value, before.getTerminator())) continue;
      common = value;
      most = counts[value];
    }
    return common;
  }

  void declare(const Blocks& followers, const BasicBlock& before, Region& region) {
    for (BasicBlock* follower : followers) {
      flags_[follower] = append(region, {.op = Op::Variable,
                                         .type = boolType,
                                         .operands = {translator_.constant(boolType, 0)},
                                         .name = ("to." + follower->getName()).str()});
      unusedFlags_.insert(flags_[follower]);
      for (llvm::PHINode& phi : follower->phis()) {
        Instruction* variable = declareVariable(phi, Op::Variable, region);
        if (const llvm::Value* common = commonValue(phi, before)) {
          variable->operands = {translator_.valueOf(common)};
          initialValues_[&phi] = common;
        }
      }
    }
  }

  Instruction* declareVariable(const llvm::PHINode& phi, Op op, Region& region) {
    Instruction* variable = append(
        region, {.op = op, .type = translateType(phi.getType()), .name = phi.getName().str()});
    if (variable->type.isVoid()) translator_.reject(phi);
    variables_[&phi] = variable;
    return variable;
  }

  void readPhi(const llvm::PHINode& phi, Region& region) {
    const Instruction* variable = variables_.lookup(&phi);
    translator_.bind(&phi, variable == nullptr ? translator_.valueOf(phi.getIncomingValue(0))
                                               : append(region, {.op = Op::Read,
                                                                 .type = variable->type,
                                                                 .operands = {variable},
                                                                 .name = variable->name}));
  }

  void removeUnusedFlags(Region& region) {
    std::erase_if(region, [&](const Instruction* each) {
      return unusedFlags_.contains(each->op == Op::Assign ? each->operands[0] : each);
    });
    for (Instruction* instruction : region) {
      removeUnusedFlags(instruction->body);
      removeUnusedFlags(instruction->otherwise);
    }
  }

  Instruction* append(Region& region, Instruction instruction) {
    return region.emplace_back(function_.create(std::move(instruction)));
  }

  Function& function_;
  Translator& translator_;
  llvm::DominatorTree dominators_;
  llvm::LoopInfo loops_;
  llvm::DenseMap<const BasicBlock*, Blocks> followers_;
  llvm::DenseMap<const llvm::Loop*, Blocks> loopFollowers_;
  llvm::DenseMap<const llvm::Loop*, Targets> exits_;  ///< Where control is bound when it breaks.
  llvm::DenseMap<const BasicBlock*, const Instruction*> flags_;
  llvm::DenseMap<const llvm::PHINode*, const Instruction*> variables_;
  llvm::DenseMap<const llvm::PHINode*, const llvm::Value*> initialValues_;
  llvm::DenseSet<const Instruction*> unusedFlags_;
};

}  // namespace

void structure(llvm::Function& source, Function& function, Translator& translator) {
  Structurer(source, function, translator).run(source.getEntryBlock());
}

}  // namespace smelt::shader
