#include "compiler/lower/lower_texture_references.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsNVPTX.h>

#include "compiler/lower/ir_helpers.h"

namespace smelt::lower {
using namespace llvm;
namespace {

/// The variable, if the annotation marks one as a reference.
GlobalVariable* referenceIn(const MDNode& annotation) {
  if (annotation.getNumOperands() < 2) return nullptr;
  const auto* key = dyn_cast_or_null<MDString>(annotation.getOperand(1));
  if (key == nullptr || (key->getString() != "texture" && key->getString() != "surface"))
    return nullptr;
  return mdconst::dyn_extract_or_null<GlobalVariable>(annotation.getOperand(0));
}

/// Clang calls this intrinsic to pass a reference by value.
Value* loadObject(IRBuilder<>& builder, Instruction& instruction) {
  const auto* call = dyn_cast<IntrinsicInst>(&instruction);
  if (call == nullptr || call->getIntrinsicID() != Intrinsic::nvvm_texsurf_handle_internal)
    return nullptr;
  return builder.CreateLoad(call->getType(), call->getArgOperand(0));
}

}  // namespace

void lowerTextureReferences(Module& module, Context& context) {
  const NamedMDNode* annotations = module.getNamedMetadata("nvvm.annotations");
  if (annotations == nullptr) return;
  for (const MDNode* annotation : annotations->operands()) {
    GlobalVariable* variable = referenceIn(*annotation);
    if (variable == nullptr || variable->isDeclaration()) continue;
    // Clang takes a static one for a variable that nothing writes.
    variable->setExternallyInitialized(true);
    variable->setInitializer(Constant::getNullValue(variable->getValueType()));
  }
  for (Function& function : module) replaceEach(function, loadObject);
}

}  // namespace smelt::lower
