#include "compiler/frontend/managed_addresses.h"

#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

namespace smelt {
namespace {

using llvm::Instruction;

/// Each load has one user, which may be a cast or a step that has one in turn.
void moveToIncomingBlock(llvm::LoadInst& load) {
  llvm::SmallVector<Instruction*> chain = {&load};
  while (chain.back()->hasOneUse()) {
    const llvm::Use& use = *chain.back()->use_begin();
    auto* user = llvm::cast<Instruction>(use.getUser());
    if (user->getParent() != load.getParent()) return;
    if (auto* phi = llvm::dyn_cast<llvm::PHINode>(user)) {
      for (Instruction* each : chain)
        each->moveBefore(phi->getIncomingBlock(use)->getTerminator()->getIterator());
      return;
    }
    if (!llvm::isa<llvm::CastInst, llvm::GetElementPtrInst>(user)) return;
    chain.push_back(user);
  }
}

}  // namespace

void repairManagedAddresses(llvm::Module& module) {
  for (llvm::GlobalVariable& initial : module.globals()) {
    llvm::StringRef name = initial.getName();
    llvm::GlobalVariable* address =
        name.consume_back(".managed") ? module.getNamedGlobal(name) : nullptr;
    if (address == nullptr) continue;
    // An inline variable is each file's own, but Clang leaves it in a group that the linker drops.
    initial.setComdat(nullptr);
    for (llvm::User* user : address->users()) {
      auto* load = llvm::dyn_cast<llvm::LoadInst>(user);
      if (load == nullptr) continue;
      moveToIncomingBlock(*load);
      if (module.getTargetTriple().isNVPTX()) {
        load->setMetadata(llvm::LLVMContext::MD_invariant_load,
                          llvm::MDNode::get(module.getContext(), {}));
      }
    }
  }
}

}  // namespace smelt
