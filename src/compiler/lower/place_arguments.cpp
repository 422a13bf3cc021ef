#include "compiler/lower/place_arguments.h"

#include "compiler/lower/ir_helpers.h"
#include "compiler/lower/memory.h"
#include "image/launch_abi.h"

namespace smelt::lower {
using namespace llvm;
namespace {

constexpr uint64_t blockAddressOffset = offsetof(image::LaunchHeader, arguments);

void readFromMemory(Instruction& load, Value* offset) {
  IRBuilder<> builder(&load);
  Value* address = loadArgument(builder, builder.getInt64Ty(), blockAddressOffset);
  const auto [varying, constant] = splitConstantTerm(offset);
  if (varying != nullptr)
    address = builder.CreateAdd(address, builder.CreateSExt(varying, address->getType()));
  redirect(load, Address{.offset = address}.plus(builder, constant));
  load.setMetadata(LLVMContext::MD_invariant_load, MDNode::get(load.getContext(), {}));
}

}  // namespace

void placeArguments(Function& function, Context& context) {
  for (Instruction* load : collectAccesses(function)) {
    const Address address = Address::of(*load);
    if (address.space() != Space::Argument) continue;
    const auto* offset = dyn_cast<ConstantInt>(address.offset);
    if (offset == nullptr ||
        offset->getZExtValue() + accessedBytes(*load) > context.target.inlineArgumentBytes) {
      readFromMemory(*load, address.offset);
    }
  }
}

}  // namespace smelt::lower
