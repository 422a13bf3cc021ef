#include "compiler/lower/layout_globals.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/ReplaceConstant.h>
#include <cstddef>

#include "compiler/lower/ir_helpers.h"
#include "compiler/lower/memory.h"
#include "compiler/source_error.h"
#include "image/check_abi.h"
#include "image/launch_abi.h"

namespace smelt::lower {
using namespace llvm;
namespace {

using Offsets = MapVector<GlobalVariable*, uint64_t>;

bool livesInSegment(const GlobalVariable& variable) {
  // Clang leaves the initial value of a __managed__ variable on both sides. The host's is used.
  if (variable.isExternallyInitialized() && variable.getName().ends_with(".managed")) return false;
  return !variable.isDeclaration() && !variable.hasAppendingLinkage() &&
         variable.getAddressSpace() != static_cast<unsigned>(Space::Shared);
}

/// Serialises initial values.
class SegmentWriter {
 public:
  SegmentWriter(const DataLayout& layout, const Offsets& offsets, image::Globals& globals)
      : layout_(layout), offsets_(offsets), globals_(globals) {}

  /// False if the value is not one that the loader can compute.
  bool write(Constant* value, uint64_t at) {
    if (value->isNullValue() || isa<UndefValue>(value)) return true;
    Type* type = value->getType();
    if (type->isAggregateType() || type->isVectorTy()) return writeElements(value, at);
    if (const auto* integer = dyn_cast<ConstantInt>(value)) {
      writeBits(integer->getValue(), at);
      return true;
    }
    if (const auto* real = dyn_cast<ConstantFP>(value)) {
      writeBits(real->getValue().bitcastToAPInt(), at);
      return true;
    }
    return writeAddress(value, at);
  }

 private:
  bool writeElements(Constant* value, uint64_t at) {
    auto* record = dyn_cast<StructType>(value->getType());
    for (unsigned i = 0; Constant* element = value->getAggregateElement(i); ++i) {
      const uint64_t offset = record != nullptr
                                  ? layout_.getStructLayout(record)->getElementOffset(i)
                                  : i * layout_.getTypeAllocSize(element->getType());
      if (!write(element, at + offset)) return false;
    }
    return true;
  }

  bool writeAddress(Constant* value, uint64_t at) {
    if (layout_.getTypeStoreSize(value->getType()) != sizeof(uint64_t)) return false;
    APInt offset(64, 0);
    while (auto* expression = dyn_cast<ConstantExpr>(value)) {
      const auto* step = dyn_cast<GEPOperator>(expression);
      if (step != nullptr ? !step->accumulateConstantOffset(layout_, offset)
                          : !expression->isCast()) {
        return false;
      }
      value = expression->getOperand(0);
    }
    if (const auto* integer = dyn_cast<ConstantInt>(value)) {
      offset += integer->getZExtValue();
    } else if (!value->isNullValue()) {
      const auto* found = offsets_.find(dyn_cast<GlobalVariable>(value));
      if (found == offsets_.end()) return false;
      offset += found->second;
      globals_.relocations.push_back(at);
    }
    writeBits(offset, at);
    return true;
  }

  void writeBits(const APInt& bits, uint64_t at) {
    const uint64_t size = divideCeil(bits.getBitWidth(), 8);
    if (globals_.initial.size() < at + size) globals_.initial.resize(at + size);
    const APInt padded = bits.zext(size * 8);
    for (uint64_t i = 0; i < size; ++i) {
      globals_.initial[at + i] = static_cast<std::byte>(padded.extractBitsAsZExtValue(8, i * 8));
    }
  }

  const DataLayout& layout_;
  const Offsets& offsets_;
  image::Globals& globals_;
};

Offsets assignOffsets(Module& module, image::Globals& globals, bool isChecked) {
  SmallVector<GlobalVariable*> variables;
  // Zeros go last, where the image need not store them.
  for (const bool isZero : {false, true}) {
    for (GlobalVariable& variable : module.globals()) {
      if (livesInSegment(variable) && startsAsZero(&variable) == isZero)
        variables.push_back(&variable);
    }
  }
  const DataLayout& layout = module.getDataLayout();
  Offsets offsets;
  for (GlobalVariable* variable : variables) {
    // Programs cast arrays to vectors, which works with nvcc's generous alignment.
    const uint64_t offset =
        alignTo(globals.size, std::max(layout.getPreferredAlign(variable), Align(16)));
    const uint64_t size = layout.getTypeAllocSize(variable->getValueType());
    offsets[variable] = offset;
    globals.size = offset + size + (isChecked ? image::checkGapBytes : 0);
    if (variable->hasLocalLinkage() && !isChecked) continue;
    globals.symbols.push_back({.name = variable->getName().str(), .offset = offset, .size = size});
  }
  return offsets;
}

void addressFromHeader(Function& function, const Offsets& offsets) {
  IRBuilder<> builder(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Value* base = nullptr;
  for (Instruction* user : collect(function)) {
    for (Use& operand : user->operands()) {
      const auto* found = offsets.find(dyn_cast<GlobalVariable>(operand));
      if (found == offsets.end()) continue;
      if (base == nullptr) {
        base = loadArgument(builder, builder.getPtrTy(), offsetof(image::LaunchHeader, globals));
      }
      Value* address = builder.CreatePtrAdd(base, builder.getInt64(found->second));
      operand.set(builder.CreateAddrSpaceCast(address, operand->getType()));
    }
  }
}

}  // namespace

bool startsAsZero(const GlobalVariable* variable) {
  return variable->getInitializer()->isNullValue() || isa<UndefValue>(variable->getInitializer());
}

Error layoutGlobals(Module& module, Context& context) {
  const Offsets offsets = assignOffsets(module, context.globals, context.options.checks);
  SegmentWriter writer(module.getDataLayout(), offsets, context.globals);
  SmallVector<Constant*> variables;
  for (const auto& [variable, offset] : offsets) {
    variables.push_back(variable);
    if (writer.write(variable->getInitializer(), offset)) continue;
    return make_error<SourceError>(module.getSourceFileName(),
                                   "the initial value of '" + demangle(variable->getName()) +
                                       "' needs an address that this file does not define");
  }
  convertUsersOfConstantsToInstructions(variables);
  for (Function& function : module) {
    if (!function.isDeclaration()) addressFromHeader(function, offsets);
  }
  for (const auto& [variable, offset] : offsets) {
    variable->replaceAllUsesWith(PoisonValue::get(variable->getType()));
    variable->eraseFromParent();
  }
  return Error::success();
}

}  // namespace smelt::lower
