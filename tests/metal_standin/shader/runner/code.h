// A compiled library, loaded into this process.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "shader/abi.h"

namespace standin::shader {

struct ThreadgroupVariable {
  uint32_t bytes = 0;
  uint32_t alignment = 1;
};

struct KernelCode {
  abi::Entry entry = nullptr;
  // Whether its threads ever wait for each other, and so need a fiber each.
  bool waits = false;
  std::vector<ThreadgroupVariable> variables;
  std::vector<uint32_t> requiredConstants;
};

// `prelude` precedes the text, and is compiled once for all the sources that share it.
struct Source {
  std::string prelude;
  std::string text;
};

// Never unloaded.
struct Code {
  Source source;
  std::map<std::string, KernelCode> kernels;
  // The storage of each function constant that the code uses, by index.
  std::map<uint32_t, void*> constants;
  abi::Entry initialiser = nullptr;
};

struct CompiledFile {
  // Empty if the source does not compile.
  std::string path;
  std::string diagnostics;
};

// Runs the compiler, unless its result is in the cache. `mode` is an option of it, or empty.
CompiledFile compileToSharedObject(const Source& source, const std::string& mode);

void connectHostCalls(void* sharedObject);

}  // namespace standin::shader
