// Assembles a SPIR-V module: its sections, ids, types and constants.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include <spirv/unified1/spirv.hpp11>

#include "compiler/shader/ir.h"

namespace smelt::spirv {

using Id = uint32_t;

/// An operand: an id, a literal or an enumerator.
struct Word {
  template <class T>
    requires std::is_integral_v<T> || std::is_enum_v<T>
  Word(T source) : value(static_cast<uint32_t>(source)) {}
  uint32_t value;

  auto operator<=>(const Word&) const = default;
};
using Words = std::vector<Word>;

/// Appends one instruction.
void write(Words& section, spv::Op op, const Words& operands);

class Writer {
 public:
  /// A module that MoltenVK may translate to MSL has GLSL's memory model, and no names.
  explicit Writer(bool isForMoltenVk);

  [[nodiscard]] bool isForMoltenVk() const { return isForMoltenVk_; }

  Id newId() { return nextId_++; }
  void require(spv::Capability capability, const char* extension = nullptr);
  /// Notes that the module needs these image::Feature bits of a device.
  void requireFeatures(uint32_t features) { features_ |= features; }
  void decorate(Id target, spv::Decoration decoration, const Words& operands = {});
  void decorateMember(Id record, spv::Decoration decoration, const Words& operands = {});
  void name(Id target, std::string_view text);

  /// A type that is declared once however often it is asked for.
  Id type(spv::Op op, const Words& operands = {});
  /// A type that is new each time, so that it can have decorations of its own.
  Id distinctType(spv::Op op, const Words& operands);
  Id typeOf(shader::Type valueType);
  Id wordType() { return typeOf({shader::Scalar::I32}); }
  Id pointerTo(spv::StorageClass storage, Id pointee) {
    return type(spv::Op::OpTypePointer, {storage, pointee});
  }

  Id constant(shader::Type valueType, uint64_t bits);
  Id word(Word value) { return constant({shader::Scalar::I32}, value.value); }
  /// Declares a constant or variable outside all functions.
  Id global(spv::Op op, Id resultType, const Words& operands);
  Id variable(spv::StorageClass storage, Id pointee);

  [[nodiscard]] Id glsl() const { return glsl_; }
  [[nodiscard]] uint32_t features() const { return features_; }
  Words& functions() { return functions_; }

  [[nodiscard]] std::vector<std::byte> finish(Id entryPoint) const;

 private:
  bool isForMoltenVk_;
  Id nextId_ = 1;
  Id glsl_ = newId();
  uint32_t features_ = 0;
  std::set<spv::Capability> capabilities_;
  std::set<std::string> extensions_;
  std::map<Words, Id> types_;
  std::map<std::pair<shader::Type, uint64_t>, Id> constants_;
  Words interface_;
  Words names_;
  Words decorations_;
  Words globals_;
  Words functions_;
};

}  // namespace smelt::spirv
