#include "compiler/shader/ir.h"

#include <array>

namespace smelt::shader {
namespace {

struct Description {
  std::string_view name;
  Shape shape;
};

constexpr auto descriptions = std::to_array<Description>({
#define SMELT_OPERATION(enumerator, name, shape) {name, Shape::shape},
#include "compiler/shader/operations.def"
});

}  // namespace

uint32_t Type::bytes() const {
  constexpr auto sizes = std::to_array<uint32_t>({0, 0, 1, 2, 4, 8, 4, 8});
  return sizes[static_cast<size_t>(scalar)] * lanes;
}

std::string_view nameOf(Op op) { return descriptions[static_cast<size_t>(op)].name; }

Shape shapeOf(Op op) { return descriptions[static_cast<size_t>(op)].shape; }

void walk(const Region& region, Visitor visit) {
  for (const Instruction* instruction : region) {
    visit(*instruction);
    walk(instruction->body, visit);
    walk(instruction->otherwise, visit);
  }
}

void walkWithCallees(const Function& function, Visitor visit) {
  walk(function.body, [&](const Instruction& instruction) {
    visit(instruction);
    if (instruction.callee != nullptr) walkWithCallees(*instruction.callee, visit);
  });
}

bool anyInstruction(const Function& function,
                    llvm::function_ref<bool(const Instruction&)> predicate) {
  bool found = false;
  walkWithCallees(function, [&](const Instruction& each) { found = found || predicate(each); });
  return found;
}

}  // namespace smelt::shader
