#include "compiler/lower/translate_addresses.h"

#include <llvm/Analysis/ValueTracking.h>

#include "compiler/lower/expand_constant_expressions.h"
#include "compiler/lower/ir_helpers.h"
#include "compiler/lower/pointer_spaces.h"
#include "compiler/lower/primitives.h"
#include "image/launch_abi.h"

namespace smelt::lower {
using namespace llvm;
namespace {

Type* globalPointer(IRBuilderBase& builder) {
  return builder.getPtrTy(static_cast<unsigned>(Space::Global));
}

/// The launch header holds addresses of the runtime's own memory, and the map is part of that.
bool isRuntimeAddress(const Value* pointer) {
  if (const auto* cast = dyn_cast<IntToPtrInst>(pointer)) pointer = cast->getOperand(0);
  const auto* load = dyn_cast<LoadInst>(pointer);
  if (load == nullptr || load->getPointerAddressSpace() != static_cast<unsigned>(Space::Argument))
    return false;
  const DataLayout& layout = load->getDataLayout();
  APInt offset(layout.getIndexTypeSizeInBits(load->getPointerOperandType()), 0);
  const Value* block =
      load->getPointerOperand()->stripAndAccumulateConstantOffsets(layout, offset, true);
  return isa<GlobalVariable>(block) && offset.ult(sizeof(image::LaunchHeader));
}

/// The one value that a pointer always lies near, even round a loop; failing that, itself.
Instruction* originOf(Instruction* pointer) {
  SmallVector<const Value*> objects;
  getUnderlyingObjects(pointer, objects, nullptr, /*MaxLookup=*/0);
  const auto* only = objects.size() == 1 ? dyn_cast<Instruction>(objects.front()) : nullptr;
  return only != nullptr ? const_cast<Instruction*>(only) : pointer;
}

class Translator {
 public:
  explicit Translator(LLVMContext& context) : builder_(context) {}

  /// Null if the pointer needs no translation.
  Value* translate(Value* pointer) {
    auto* source = dyn_cast<Instruction>(pointer);
    if (source == nullptr) return nullptr;
    if (const auto known = translated_.find(source); known != translated_.end())
      return known->second;
    Value* result = rebuild(*source);
    translated_[source] = result;
    return result;
  }

 private:
  Value* rebuild(Instruction& pointer) {
    if (isa<AddrSpaceCastInst>(pointer)) return translate(pointer.getOperand(0));
    auto* step = dyn_cast<GetElementPtrInst>(&pointer);
    // A step from null is an address made of an integer.
    if (step == nullptr || isa<Constant>(step->getPointerOperand())) return shift(pointer);
    Value* base = translate(step->getPointerOperand());
    if (base == nullptr) return nullptr;
    moveAfter(*step);
    return builder_.CreateGEP(step->getSourceElementType(), base,
                              SmallVector<Value*>(step->indices()));
  }

  Value* shift(Instruction& pointer) {
    Instruction* origin = originOf(&pointer);
    if (isRuntimeAddress(origin)) return nullptr;
    Instruction*& offset = offsets_[origin];
    if (offset == nullptr) offset = lookUp(*origin);
    moveAfter(pointer);
    if (offset->getParent() == builder_.GetInsertBlock() &&
        !offset->comesBefore(&*builder_.GetInsertPoint()))
      moveAfter(*offset);
    return builder_.CreatePtrAdd(asGlobal(pointer), offset);
  }

  Instruction* lookUp(Instruction& pointer) {
    moveAfter(pointer);
    Type* wide = builder_.getInt64Ty();
    Value* address = builder_.CreatePtrToInt(asGlobal(pointer), wide);
    Value* granule = builder_.CreateSub(
        extractBits(builder_, address, image::granuleShift, builder_.getInt32Ty()),
        builder_.getInt32(image::unifiedStart >> image::granuleShift));
    granule = builder_.CreateBinaryIntrinsic(Intrinsic::umin, granule,
                                             builder_.getInt32(image::unifiedGranules));
    Value* entry =
        builder_.CreateZExt(builder_.CreateShl(granule, Log2_32(sizeof(uint64_t))), wide);
    Value* offset = loadFromMemoryMap(
        builder_,
        builder_.CreateAdd(entry, builder_.getInt64(offsetof(image::MemoryMap, offsets))));
    // Not a branch, which would keep neighbouring accesses apart.
    Value* isOn = createQuery(builder_, Primitive::PipelineConstant,
                              static_cast<uint32_t>(image::PipelineConstant::TranslatesAddresses));
    return cast<Instruction>(builder_.CreateSelect(builder_.CreateIsNotNull(isOn), offset,
                                                   builder_.getInt64(0), "offset"));
  }

  /// Taking the bits of a generic pointer would look like an escape of shared or local memory.
  Value* asGlobal(Value& pointer) {
    return builder_.CreateAddrSpaceCast(&pointer, globalPointer(builder_));
  }

  void moveAfter(Instruction& value) {
    builder_.SetInsertPoint(isa<PHINode>(value) ? value.getParent()->getFirstInsertionPt()
                                                : std::next(value.getIterator()));
    builder_.SetCurrentDebugLocation(value.getDebugLoc());
  }

  IRBuilder<> builder_;
  DenseMap<Instruction*, Value*> translated_;
  DenseMap<Instruction*, Instruction*> offsets_;
};

}  // namespace

Value* loadFromMemoryMap(IRBuilderBase& builder, Value* offset) {
  Value* map = loadArgument(builder, builder.getPtrTy(), offsetof(image::LaunchHeader, memoryMap));
  LoadInst* value = builder.CreateLoad(builder.getInt64Ty(), builder.CreatePtrAdd(map, offset));
  value->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(builder.getContext(), {}));
  return value;
}

void translateAddresses(Function& function, Context& context) {
  if (context.target.isCpu) return;
  const PointerSpaces spaces(function);
  Translator translator(function.getContext());
  for (Instruction* access : collectAccesses(function)) {
    Use& pointer = *accessedPointer(*access);
    if (spaces.of(pointer).front() != Space::Global) continue;
    if (Value* translated = translator.translate(pointer)) pointer.set(translated);
  }
  // For the places in the launch header.
  expandConstantExpressions(function, context);
}

}  // namespace smelt::lower
