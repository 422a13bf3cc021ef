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

// A built-in input or a threadgroup argument at program scope.
struct GlobalInput {
  Parameter parameter;
  std::string symbol;
};

// What respell() calls the storage of a threadgroup variable that OpenCL would not allow.
constexpr const char* threadgroupStorage = "__threadgroup_storage";

struct Signatures {
  std::vector<GlobalInput> globals;
  std::vector<KernelSignature> kernels;
  std::vector<ConstantSignature> constants;
};

}  // namespace standin::shader::compiler
