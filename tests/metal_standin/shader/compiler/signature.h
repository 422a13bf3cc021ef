// What the source says of its kernels and function constants.
#pragma once

#include <string>
#include <vector>

#include "shader/shader.h"

namespace standin::shader::compiler {

struct Parameter {
  enum Kind { Buffer, Threadgroup, Builtin };
  Kind kind = Buffer;
  // For a Builtin, the index is an abi::Builtin.
  BufferArgument argument;
};

struct KernelSignature {
  std::string name;
  std::string symbol;
  std::vector<Parameter> parameters;
  uint32_t maxTotalThreads = 0;
};

struct ConstantSignature {
  FunctionConstant constant;
  std::string symbol;
};

struct Signatures {
  std::vector<KernelSignature> kernels;
  std::vector<ConstantSignature> constants;
};

}  // namespace standin::shader::compiler
