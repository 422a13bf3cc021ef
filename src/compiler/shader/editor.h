// Adds instructions to a function that is already structured.
#pragma once

#include "compiler/shader/ir.h"
#include "image/launch_abi.h"

namespace smelt::shader {

/// Appends to one region of a function.
class Editor {
 public:
  Editor(Function& function, Region& region) : function_(function), region_(region) {}

  Instruction* add(Instruction instruction);
  /// An operation whose result has the type of its last operand.
  const Instruction* apply(Op op, std::initializer_list<const Instruction*> operands);
  const Instruction* test(Op op, const Instruction* left, const Instruction* right);
  const Instruction* widen(const Instruction* word);
  const Instruction* constant(Scalar scalar, uint64_t bits);
  const Instruction* argument(Scalar scalar, uint64_t offset);
  const Instruction* pipelineConstant(image::PipelineConstant which);
  /// Runs `action` only if `condition` holds.
  void addIf(const Instruction* condition, Instruction action);

 private:
  Function& function_;
  Region& region_;
};

/// Visits each instruction, after those nested in it. What `edit` adds goes before it.
void editEach(Function& function, llvm::function_ref<void(Editor&, Instruction&)> edit);

/// The value that `make` computes, in instructions that go to the start of `region`.
const Instruction* prepend(Function& function, Region& region,
                           llvm::function_ref<const Instruction*(Editor&)> make);

}  // namespace smelt::shader
