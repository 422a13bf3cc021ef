#include "compiler/shader/translate.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/lower/memory.h"
#include "compiler/lower/primitives.h"

namespace smelt::shader {
namespace {

using llvm::cast;
using llvm::dyn_cast;
using llvm::isa;
using lower::Primitive;

template <class Key, class Value>
using Table = std::initializer_list<std::pair<Key, Value>>;

template <class Key, class Value>
std::optional<Value> lookUp(Table<Key, Value> table, std::type_identity_t<Key> key) {
  for (const auto& [candidate, value] : table) {
    if (candidate == key) return value;
  }
  return std::nullopt;
}

using Opcode = llvm::Instruction;
constexpr Table<unsigned, Op> opcodes = {
    {Opcode::Add, Op::Add},
    {Opcode::Sub, Op::Sub},
    {Opcode::Mul, Op::Mul},
    {Opcode::UDiv, Op::UDiv},
    {Opcode::SDiv, Op::SDiv},
    {Opcode::URem, Op::URem},
    {Opcode::Shl, Op::Shl},
    {Opcode::LShr, Op::LShr},
    {Opcode::AShr, Op::AShr},
    {Opcode::And, Op::And},
    {Opcode::Or, Op::Or},
    {Opcode::Xor, Op::Xor},
    {Opcode::FAdd, Op::FAdd},
    {Opcode::FSub, Op::FSub},
    {Opcode::FMul, Op::FMul},
    {Opcode::FDiv, Op::FDiv},
    {Opcode::FNeg, Op::FNeg},
    {Opcode::Trunc, Op::Truncate},
    {Opcode::ZExt, Op::ZeroExtend},
    {Opcode::SExt, Op::SignExtend},
    {Opcode::FPExt, Op::FloatToFloat},
    {Opcode::FPTrunc, Op::FloatToFloat},
    {Opcode::FPToSI, Op::FloatToSigned},
    {Opcode::FPToUI, Op::FloatToUnsigned},
    {Opcode::SIToFP, Op::SignedToFloat},
    {Opcode::UIToFP, Op::UnsignedToFloat},
    {Opcode::BitCast, Op::Bitcast},
    {Opcode::Select, Op::Select},
};

namespace intrinsic = llvm::Intrinsic;
constexpr Table<intrinsic::ID, Op> intrinsics = {
    {intrinsic::umin, Op::UMin},         {intrinsic::umax, Op::UMax},
    {intrinsic::smin, Op::SMin},         {intrinsic::smax, Op::SMax},
    {intrinsic::ctlz, Op::LeadingZeros}, {intrinsic::cttz, Op::TrailingZeros},
    {intrinsic::ctpop, Op::CountOnes},   {intrinsic::bitreverse, Op::ReverseBits},
    {intrinsic::sqrt, Op::Sqrt},         {intrinsic::minnum, Op::FMin},
    {intrinsic::maxnum, Op::FMax},       {intrinsic::fabs, Op::FAbs},
    {intrinsic::floor, Op::Floor},       {intrinsic::ceil, Op::Ceil},
    {intrinsic::trunc, Op::Trunc},       {intrinsic::rint, Op::Rint},
    {intrinsic::fma, Op::Fma},           {intrinsic::fmuladd, Op::MultiplyAdd},
};

constexpr Table<Primitive, Op> primitives = {
    {Primitive::ThreadRank, Op::ThreadRank},
    {Primitive::ThreadIndex, Op::ThreadIndex},
    {Primitive::BlockIndex, Op::BlockIndex},
    {Primitive::WorkgroupIndex, Op::WorkgroupIndex},
    {Primitive::PipelineConstant, Op::PipelineConstant},
    {Primitive::Clock, Op::Clock},
    {Primitive::Barrier, Op::Barrier},
    {Primitive::WarpBarrier, Op::WarpBarrier},
    {Primitive::Shuffle, Op::Shuffle},
    {Primitive::Ballot, Op::Ballot},
    {Primitive::Multiply16x8x16, Op::MultiplyMatrices},
    {Primitive::Multiply8x8x8, Op::MultiplyMatrices},
    {Primitive::HalfToFloat, Op::HalfToFloat},
    {Primitive::FloatToHalf, Op::FloatToHalf},
    {Primitive::ApproxDivide, Op::FDiv},
    {Primitive::ApproxSqrt, Op::Sqrt},
    {Primitive::ApproxRsqrt, Op::Rsqrt},
    {Primitive::ApproxExp2, Op::Exp2},
    {Primitive::ApproxLog2, Op::Log2},
    {Primitive::ApproxSin, Op::Sin},
    {Primitive::ApproxCos, Op::Cos},
};

using Test = llvm::CmpInst;
constexpr Table<Test::Predicate, Op> predicates = {
    {Test::ICMP_EQ, Op::Equal},   {Test::ICMP_NE, Op::NotEqual},
    {Test::ICMP_ULT, Op::ULess},  {Test::ICMP_ULE, Op::ULessEqual},
    {Test::ICMP_SLT, Op::SLess},  {Test::ICMP_SLE, Op::SLessEqual},
    {Test::FCMP_OEQ, Op::FEqual}, {Test::FCMP_UNE, Op::FNotEqual},
    {Test::FCMP_OLT, Op::FLess},  {Test::FCMP_OLE, Op::FLessEqual},
};

using Update = llvm::AtomicRMWInst;
constexpr Table<Update::BinOp, AtomicOperation> updates = {
    {Update::Xchg, AtomicOperation::Exchange}, {Update::Add, AtomicOperation::Add},
    {Update::Sub, AtomicOperation::Sub},       {Update::And, AtomicOperation::And},
    {Update::Or, AtomicOperation::Or},         {Update::Xor, AtomicOperation::Xor},
    {Update::Min, AtomicOperation::SMin},      {Update::Max, AtomicOperation::SMax},
    {Update::UMin, AtomicOperation::UMin},     {Update::UMax, AtomicOperation::UMax},
    {Update::FAdd, AtomicOperation::FAdd},
};

Scope scopeOf(const llvm::Instruction& source) {
  const llvm::SyncScope::ID id =
      llvm::getAtomicSyncScopeID(&source).value_or(llvm::SyncScope::System);
  const bool isNear =
      id == llvm::SyncScope::SingleThread || source.getContext().getSyncScopeName(id) == "block";
  return isNear ? Scope::Block : Scope::Device;
}

Sharing sharingOf(const llvm::Instruction& access) {
  if (!isa<llvm::LoadInst, llvm::StoreInst>(access)) return Sharing::Ordinary;
  if (access.isVolatile() || access.isAtomic()) return Sharing::Volatile;
  return access.hasMetadata(llvm::LLVMContext::MD_invariant_load) ? Sharing::Invariant
                                                                  : Sharing::Ordinary;
}

/// For code inlined from another file, the line of the call.
uint32_t lineOf(const llvm::Instruction& source) {
  const llvm::DISubprogram* function = source.getFunction()->getSubprogram();
  const llvm::DILocation* place = source.getDebugLoc();
  while (place != nullptr && function != nullptr && place->getFile() != function->getFile()) {
    place = place->getInlinedAt();
  }
  return place != nullptr ? place->getLine() : 0;
}

/// Addresses and partly built vectors become part of the instruction that uses them.
bool isAbsorbed(const llvm::Instruction& source) {
  if (isa<llvm::InsertElementInst>(source))
    return llvm::all_of(source.users(), llvm::IsaPred<llvm::InsertElementInst>);
  return isa<llvm::GetElementPtrInst, llvm::IntToPtrInst, llvm::AllocaInst>(source);
}

}  // namespace

Type translateType(const llvm::Type* type) {
  if (const auto* vector = dyn_cast<llvm::FixedVectorType>(type)) {
    return {translateType(vector->getElementType()).scalar,
            static_cast<uint8_t>(vector->getNumElements())};
  }
  if (type->isFloatTy()) return {Scalar::F32};
  if (type->isDoubleTy()) return {Scalar::F64};
  if (!type->isIntegerTy()) return {};
  return {lookUp<unsigned, Scalar>({{1, Scalar::Bool},
                                    {8, Scalar::I8},
                                    {16, Scalar::I16},
                                    {32, Scalar::I32},
                                    {64, Scalar::I64}},
                                   type->getIntegerBitWidth())
              .value_or(Scalar::Void)};
}

Translator::Translator(llvm::Function& source, Function& function, const Callees& callees)
    : function_(function), callees_(callees) {
  const auto declare = [&](Region& list, const llvm::Value& value, Op op, llvm::Type* type,
                           uint64_t immediate) {
    list.push_back(function.create({.op = op,
                                    .type = translateType(type),
                                    .immediate = immediate,
                                    .name = value.getName().str()}));
    bind(&value, list.back());
  };
  for (const llvm::Argument& parameter : source.args()) {
    if (function.isKernel) break;
    declare(function.parameters, parameter, Op::Parameter, parameter.getType(),
            parameter.getArgNo());
  }
  for (const llvm::Instruction& instruction : source.getEntryBlock()) {
    const auto* local = dyn_cast<llvm::AllocaInst>(&instruction);
    if (const auto* array =
            local != nullptr ? dyn_cast<llvm::ArrayType>(local->getAllocatedType()) : nullptr) {
      declare(function.arrays, *local, Op::LocalArray, array->getElementType(),
              array->getNumElements());
    }
  }
}

void Translator::translate(llvm::Instruction& source, Region& region) {
  if (isAbsorbed(source)) return;
  // Every value here is frozen, and only a compare-and-swap's old value is ever extracted.
  if (isa<llvm::FreezeInst, llvm::ExtractValueInst>(source))
    return bind(&source, valueOf(source.getOperand(0)));

  std::optional<Instruction> converted = convert(source);
  if (!converted) return reject(source);
  const llvm::Type* type =
      isa<llvm::AtomicCmpXchgInst>(source) ? lower::accessedType(source) : source.getType();
  converted->type = translateType(type);
  if (converted->type.isVoid() != type->isVoidTy()) return reject(source);
  if (converted->op == Op::FDiv || converted->op == Op::Sqrt) {
    converted->immediate = lower::primitiveOf(source) || source.hasApproxFunc() ? 1 : 0;
  }
  converted->name = source.getName();
  converted->line = lineOf(source);
  region.push_back(function_.create(std::move(*converted)));
  bind(&source, region.back());
}

const Instruction* Translator::valueOf(const llvm::Value* source) {
  if (const Instruction* known = values_.lookup(source)) return known;
  uint64_t bits = 0;
  if (const auto* integer = dyn_cast<llvm::ConstantInt>(source)) {
    bits = integer->getValue().getLimitedValue();
  } else if (const auto* real = dyn_cast<llvm::ConstantFP>(source)) {
    bits = real->getValue().bitcastToAPInt().getLimitedValue();
  } else if (const auto* skipped = dyn_cast<llvm::Instruction>(source)) {
    reject(*skipped);
  }
  const Instruction* value = constant(translateType(source->getType()), bits);
  bind(source, value);
  return value;
}

const Instruction* Translator::constant(Type type, uint64_t bits) {
  return function_.create({.op = Op::Constant, .type = type, .immediate = bits});
}

void Translator::reject(const llvm::Instruction& source) {
  if (unsupported_ == nullptr) unsupported_ = &source;
}

std::optional<Instruction> Translator::convert(llvm::Instruction& source) {
  if (lower::accessedPointer(source) != nullptr) return convertAccess(source);
  if (auto* call = dyn_cast<llvm::CallInst>(&source)) return convertCall(*call);
  if (auto* test = dyn_cast<llvm::CmpInst>(&source)) return convertComparison(*test);
  if (auto* insertion = dyn_cast<llvm::InsertElementInst>(&source)) return compose(*insertion);
  if (isa<llvm::FenceInst>(source))
    return Instruction{.op = Op::Fence, .memory = {.scope = scopeOf(source)}};
  if (isa<llvm::ExtractElementInst>(source)) {
    Instruction extraction = apply(Op::Extract, source.getOperand(0));
    extraction.immediate = cast<llvm::ConstantInt>(source.getOperand(1))->getZExtValue();
    return extraction;
  }
  const std::optional<Op> op = lookUp(opcodes, source.getOpcode());
  if (!op) return std::nullopt;
  return apply(*op, llvm::SmallVector<const llvm::Value*>(source.operand_values()));
}

std::optional<Instruction> Translator::convertAccess(llvm::Instruction& source) {
  const lower::Address address = lower::Address::of(source);
  if (address.space() == lower::Space::Argument) {
    return Instruction{.op = Op::Argument,
                       .immediate = cast<llvm::ConstantInt>(address.offset)->getZExtValue()};
  }
  Instruction access = apply(Op::Load, address.offset);
  if (isa<llvm::StoreInst>(source)) {
    access = apply(Op::Store, {address.offset, source.getOperand(0)});
  } else if (isa<llvm::AtomicCmpXchgInst>(source)) {
    access =
        apply(Op::CompareExchange, {address.offset, source.getOperand(1), source.getOperand(2)});
  } else if (const auto* update = dyn_cast<Update>(&source)) {
    const std::optional<AtomicOperation> operation = lookUp(updates, update->getOperation());
    if (!operation) return std::nullopt;
    access = apply(Op::Atomic, {address.offset, update->getValOperand()});
    access.immediate = static_cast<uint64_t>(*operation);
  }
  if (address.space() == lower::Space::Local) {
    access.memory = {.space = Space::Local, .array = valueOf(address.array)};
  } else if (address.space() == lower::Space::Shared) {
    access.memory = {.space = Space::Shared, .sharing = sharingOf(source), .scope = Scope::Block};
  } else {
    access.memory = {.sharing = sharingOf(source), .scope = scopeOf(source)};
  }
  return access;
}

std::optional<Instruction> Translator::convertCall(llvm::CallInst& call) {
  llvm::SmallVector<const llvm::Value*> arguments(call.args());
  if (const Function* callee = callees_.lookup(call.getCalledFunction())) {
    Instruction instruction = apply(Op::Call, arguments);
    instruction.callee = callee;
    return instruction;
  }
  const std::optional<Primitive> primitive = lower::primitiveOf(call);
  const std::optional<Op> op =
      primitive ? lookUp(primitives, *primitive) : lookUp(intrinsics, call.getIntrinsicID());
  if (!op) return std::nullopt;
  if (shapeOf(*op) == Shape::Source) {
    return Instruction{.op = *op,
                       .immediate = arguments.empty() ? 0 : lower::constantOperand(call, 0)};
  }
  if (shapeOf(*op) == Shape::WordUnary) {
    Instruction count = apply(*op, arguments.front());
    if (op == Op::TrailingZeros) count.immediate = lower::constantOperand(call, 1);
    return count;
  }
  if (primitive && lower::takesLaneMask(*primitive)) arguments.erase(arguments.begin());
  return apply(*op, arguments);
}

std::optional<Instruction> Translator::convertComparison(llvm::CmpInst& test) {
  const llvm::Value* left = test.getOperand(0);
  const llvm::Value* right = test.getOperand(1);
  if (test.getPredicate() == Test::FCMP_UNO && left == right) return apply(Op::IsNan, left);
  if (const auto op = lookUp(predicates, test.getPredicate())) return apply(*op, {left, right});
  if (const auto op = lookUp(predicates, test.getSwappedPredicate()))
    return apply(*op, {right, left});
  return std::nullopt;
}

Instruction Translator::compose(llvm::InsertElementInst& last) {
  llvm::SmallVector<const llvm::Value*> lanes;
  for (unsigned i = 0; i < cast<llvm::FixedVectorType>(last.getType())->getNumElements(); ++i) {
    lanes.push_back(llvm::findScalarElement(&last, i));
  }
  return apply(Op::Compose, lanes);
}

Instruction Translator::apply(Op op, llvm::ArrayRef<const llvm::Value*> operands) {
  Instruction instruction = {.op = op};
  for (const llvm::Value* operand : operands) instruction.operands.push_back(valueOf(operand));
  return instruction;
}

}  // namespace smelt::shader
