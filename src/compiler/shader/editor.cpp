#include "compiler/shader/editor.h"

#include <llvm/ADT/STLExtras.h>

namespace smelt::shader {
namespace {

void editRegion(Function& function, Region& region,
                llvm::function_ref<void(Editor&, Instruction&)> edit) {
  Editor editor(function, region);
  for (Instruction* instruction : std::exchange(region, {})) {
    editRegion(function, instruction->body, edit);
    editRegion(function, instruction->otherwise, edit);
    edit(editor, *instruction);
    region.push_back(instruction);
  }
}

}  // namespace

Instruction* Editor::add(Instruction instruction) {
  return region_.emplace_back(function_.create(std::move(instruction)));
}

const Instruction* Editor::apply(Op op, std::initializer_list<const Instruction*> operands) {
  return add({.op = op, .type = (*std::rbegin(operands))->type, .operands = operands});
}

const Instruction* Editor::test(Op op, const Instruction* left, const Instruction* right) {
  return add({.op = op, .type = {Scalar::Bool}, .operands = {left, right}});
}

const Instruction* Editor::widen(const Instruction* word) {
  return add({.op = Op::ZeroExtend, .type = {Scalar::I64}, .operands = {word}});
}

const Instruction* Editor::constant(Scalar scalar, uint64_t bits) {
  return function_.create({.op = Op::Constant, .type = {scalar}, .immediate = bits});
}

const Instruction* Editor::argument(Scalar scalar, uint64_t offset) {
  return add({.op = Op::Argument, .type = {scalar}, .immediate = offset});
}

const Instruction* Editor::pipelineConstant(image::PipelineConstant which) {
  return add({.op = Op::PipelineConstant,
              .type = {Scalar::I32},
              .immediate = static_cast<uint64_t>(which)});
}

void Editor::addIf(const Instruction* condition, Instruction action) {
  add({.op = Op::If, .operands = {condition}, .body = {function_.create(std::move(action))}});
}

void editEach(Function& function, llvm::function_ref<void(Editor&, Instruction&)> edit) {
  editRegion(function, function.body, edit);
}

const Instruction* prepend(Function& function, Region& region,
                           llvm::function_ref<const Instruction*(Editor&)> make) {
  Region added;
  Editor editor(function, added);
  const Instruction* value = make(editor);
  region.insert(region.begin(), added.begin(), added.end());
  return value;
}

}  // namespace smelt::shader
