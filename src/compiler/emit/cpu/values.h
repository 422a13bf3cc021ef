// What stands for each value of a structured function, in the function being emitted.
#pragma once

#include "compiler/emit/cpu/lanes.h"
#include "compiler/emit/cpu/uniformity.h"

namespace smelt::cpu {

/// Of a value with an exact stride only lane 0 is held, so most indices cost no vector arithmetic.
class Values : public Lanes {
 public:
  /// The first parameter of `function` is the image::CpuWorker.
  Values(Output& output, llvm::Function& function, Uniformity analysis)
      : Lanes(output, function, analysis.width()), uniformity(std::move(analysis)) {}

  Uniformity uniformity;

  [[nodiscard]] bool isProgression(const shader::Instruction* value) const {
    return uniformity.varies(value) && uniformity.exactStride(value);
  }

  void hold(const shader::Instruction* value, llvm::Value* held) { held_[value] = held; }

  [[nodiscard]] bool holds(const shader::Instruction* value) const { return held_.contains(value); }

  /// Makes a value with an exact stride that of the lanes `offset` further on.
  void advance(const shader::Instruction* value, llvm::Value* offset) {
    if (!isProgression(value)) return;
    llvm::Value* step = builder.CreateMul(offset, builder.getInt64(*uniformity.exactStride(value)));
    hold(value, builder.CreateAdd(heldFor(value), builder.CreateTrunc(step, heldType(*value))));
  }

  llvm::Value* heldFor(const shader::Instruction* value) {
    if (value->op != shader::Op::Constant) return held_.at(value);
    llvm::Type* type = typeOf(*value);
    return builder.CreateBitCast(builder.getIntN(type->getScalarSizeInBits(), value->immediate),
                                 type);
  }

  llvm::Value* valueOf(const shader::Instruction* value) {
    if (!isProgression(value)) return heldFor(value);
    return sequence(heldFor(value), *uniformity.exactStride(value));
  }

  llvm::Value* vectorOf(const shader::Instruction* value) { return broadcast(valueOf(value)); }

  llvm::Type* typeOf(const shader::Instruction& value) {
    llvm::Type* scalar = scalarType(builder.getContext(), value.type);
    return uniformity.varies(&value) ? vectorType(scalar) : scalar;
  }

  llvm::Type* heldType(const shader::Instruction& value) {
    return isProgression(&value) ? typeOf(value)->getScalarType() : typeOf(value);
  }

  [[nodiscard]] llvm::Value* worker() const { return function.getArg(0); }

 private:
  llvm::DenseMap<const shader::Instruction*, llvm::Value*> held_;
};

}  // namespace smelt::cpu
