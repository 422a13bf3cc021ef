// The function being written, and the ids of its values.
#pragma once

#include <unordered_map>

#include <llvm/ADT/STLExtras.h>

#include "compiler/emit/spirv/interface.h"
#include "compiler/lower/target.h"

namespace smelt::spirv {

struct Body {
  Writer& writer;
  Interface& interface;
  const lower::Target& target;
  Words code;
  std::unordered_map<const shader::Instruction*, Id> ids;

  void emit(spv::Op op, const Words& operands = {}) { write(code, op, operands); }

  /// Emits an instruction that has a result.
  Id compute(spv::Op op, Id type, Words operands) {
    const Id id = writer.newId();
    operands.insert(operands.begin(), {type, id});
    emit(op, operands);
    return id;
  }

  Id loadBuiltIn(spv::BuiltIn which, shader::Type type) {
    return compute(spv::Op::OpLoad, writer.typeOf(type), {interface.builtIn(which, type)});
  }

  Id idOf(const shader::Instruction* value) {
    return value->op == shader::Op::Constant ? writer.constant(value->type, value->immediate)
                                             : ids.at(value);
  }

  Words operandsOf(const shader::Instruction& instruction) {
    Words operands;
    for (const shader::Instruction* operand : instruction.operands)
      operands.emplace_back(idOf(operand));
    return operands;
  }
};

}  // namespace smelt::spirv
