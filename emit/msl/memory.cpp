#include "compiler/emit/msl/memory.h"

#include <llvm/ADT/STLExtras.h>

namespace smelt::msl {
namespace {

using shader::AtomicOperation;
using shader::Instruction;
using shader::Op;
using shader::Scalar;
using shader::Sharing;
using shader::Space;
using shader::Type;

constexpr Type wordType = {Scalar::I32};
constexpr const char* relaxed = "memory_order_relaxed";

std::string spaceOf(const Instruction& access) {
  return access.memory.space == Space::Shared ? "threadgroup" : "device";
}

/// `place` is a device address, or an index of shared memory.
Expression pointer(const Instruction& access, const std::string& pointee, const Expression& place) {
  const std::string cast = "reinterpret_cast<" + pointee + "*>";
  if (access.memory.space == Space::Global) return call(cast, place);
  return {call(cast, Expression{"shared"}).text + " + " + place.operand(), true};
}

/// Apple's compiler assumes that different types do not alias, which CUDA programs do not heed.
std::string aliasingType(Type type, Declarations& declarations) {
  const std::string name = "any_" + typeName(type);
  declarations.insert("typedef " + typeName(type) + " __attribute__((__may_alias__)) " + name +
                      ";");
  return name;
}

Expression loadOrStore(const Instruction& access, llvm::ArrayRef<Expression> operands,
                       Declarations& declarations) {
  constexpr const char* qualifiers[] = {"", "const ", "volatile ", "coherent(device) "};
  const std::string pointee = qualifiers[static_cast<size_t>(access.memory.sharing)] +
                              spaceOf(access) + " " +
                              aliasingType(access.accessedType(), declarations);
  const std::string place = "*" + pointer(access, pointee, operands[0]).operand();
  return {access.op == Op::Load ? place : place + " = " + operands[1].text, true};
}

/// Metal's own may fail for no reason.
std::string strongCompareExchange(const std::string& space) {
  return "static uint compare_exchange(" + space +
         R"( atomic_uint* place, uint expected, uint desired) {
  uint seen = expected;
  for (ulong trip = 0; trip != 0xfffffffffffffffful && seen == expected; ++trip) {
    if (atomic_compare_exchange_weak_explicit(place, &seen, desired, memory_order_relaxed,
                                              memory_order_relaxed)) break;
  }
  return seen;
})";
}

Expression atomic(const Instruction& access, llvm::ArrayRef<Expression> operands,
                  Declarations& declarations) {
  const auto placeAs = [&](const char* type) {
    return pointer(access, spaceOf(access) + " atomic_" + type, operands[0]);
  };
  if (access.op == Op::CompareExchange) {
    declarations.insert(strongCompareExchange(spaceOf(access)));
    return call("compare_exchange", {placeAs("uint"), operands[1], operands[2]});
  }
  const bool isFloat = access.accessedType().isFloat();
  if (access.op == Op::Load) {
    const Expression word = call("atomic_load_explicit", {placeAs("uint"), {relaxed}});
    return isFloat ? bitcast(access.type, word) : word;
  }
  const auto asWord = [&] { return isFloat ? bitcast(wordType, operands[1]) : operands[1]; };
  if (access.op == Op::Store)
    return call("atomic_store_explicit", {placeAs("uint"), asWord(), {relaxed}});

  constexpr const char* names[] = {"exchange",  "fetch_add", "fetch_sub", "fetch_and",
                                   "fetch_or",  "fetch_xor", "fetch_min", "fetch_max",
                                   "fetch_min", "fetch_max", "fetch_add"};
  const std::string function = std::string("atomic_") + names[access.immediate] + "_explicit";
  const auto operation = static_cast<AtomicOperation>(access.immediate);
  if (operation == AtomicOperation::FAdd)
    return call(function, {placeAs("float"), operands[1], {relaxed}});
  if (operation == AtomicOperation::SMin || operation == AtomicOperation::SMax)
    return call("uint", call(function, {placeAs("int"), call("int", operands[1]), {relaxed}}));
  const Expression old = call(function, {placeAs("uint"), asWord(), {relaxed}});
  return isFloat ? bitcast(access.type, old) : old;
}

}  // namespace

Expression access(const Instruction& instruction, llvm::ArrayRef<Expression> operands,
                  Declarations& declarations) {
  const shader::Memory& memory = instruction.memory;
  const bool isAtomic = instruction.op == Op::Atomic || instruction.op == Op::CompareExchange ||
                        (memory.space == Space::Global && memory.sharing == Sharing::Volatile);
  return isAtomic ? atomic(instruction, operands, declarations)
                  : loadOrStore(instruction, operands, declarations);
}

Expression argument(const Instruction& instruction) {
  const Type type = instruction.type;
  const uint64_t offset = instruction.immediate;
  const auto word = [](uint64_t at) {
    return Expression{"arguments[" + std::to_string(at / sizeof(uint32_t)) + "]"};
  };
  if (type == wordType) return word(offset);
  if (type.isFloat()) return bitcast(type, word(offset));
  if (type.scalar == Scalar::I64)
    return bitcast(type, call("uint2", {word(offset), word(offset + sizeof(uint32_t))}));
  const uint64_t shift = offset % sizeof(uint32_t) * 8;
  return call(typeName(type), Expression{word(offset).text + " >> " + std::to_string(shift)});
}

Expression barrier(const Instruction& instruction) {
  const Expression all = {"mem_flags::mem_device | mem_flags::mem_threadgroup"};
  if (instruction.op == Op::Barrier) return call("threadgroup_barrier", all);
  if (instruction.op == Op::WarpBarrier) return call("simdgroup_barrier", all);
  const bool isNear = instruction.memory.scope == shader::Scope::Block;
  return call("atomic_thread_fence",
              {all,
               {"memory_order_seq_cst"},
               {isNear ? "thread_scope_threadgroup" : "thread_scope_device"}});
}

}  // namespace smelt::msl
