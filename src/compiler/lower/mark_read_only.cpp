#include "compiler/lower/mark_read_only.h"

#include <llvm/Analysis/ValueTracking.h>

#include "compiler/lower/ir_helpers.h"

namespace smelt::lower {
using namespace llvm;
namespace {

bool isReadOnlyParameter(const Value* object) {
  const auto* parameter = dyn_cast<Argument>(object);
  return parameter != nullptr && parameter->hasNoAliasAttr() && parameter->onlyReadsMemory();
}

}  // namespace

void markReadOnly(Function& function, Context& context) {
  if (!isKernel(function)) return;
  for (LoadInst* load : collect<LoadInst>(function)) {
    SmallVector<const Value*> objects;
    getUnderlyingObjects(load->getPointerOperand(), objects);
    if (load->isSimple() && all_of(objects, isReadOnlyParameter)) {
      load->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(function.getContext(), {}));
    }
  }
}

}  // namespace smelt::lower
