// Compiles and runs the kernel `k` for the tests.
#pragma once

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "shader/shader.h"

namespace standin::shader {

using Words = std::vector<uint32_t>;

constexpr uint64_t outAddress = 0x100000;
inline const Options safeMath{.mathMode = MathMode::Safe, .preciseFunctions = true};

// The kernel has `out`, `shared`, its thread's index `i` and its threadgroup's index `g`.
inline std::string kernelSource(const std::string& body, const std::string& declarations = "") {
  return "#include <metal_stdlib>\nusing namespace metal;\n" + declarations +
         "\nkernel void k(device uint* out [[buffer(0)]], threadgroup uint* shared "
         "[[threadgroup(0)]], uint i [[thread_index_in_threadgroup]], uint g "
         "[[threadgroup_position_in_grid]]) {\n" +
         body + "\n}\n";
}

inline testing::AssertionResult mentions(const std::string& text, const std::string& part) {
  if (text.find(part) != std::string::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "no '" << part << "' in '" << text << "'";
}

struct KernelRun {
  explicit KernelRun(const std::string& body, const std::string& declarations = "",
                     const Options& options = safeMath)
      : library(compile(kernelSource(body, declarations), options)) {
    dispatch.threadgroupLengths[0] = 256;
  }

  // The fault, or else the compiler's complaint, or else "".
  std::string operator()(uint32_t threads = 1, uint32_t threadgroups = 1) {
    if (!library.value) return library.message;
    const Result<Function> function = specialise(library.value, "k", constants);
    if (!function.value) return function.message;
    dispatch.buffers[0].buffer = {outAddress, out.size() * sizeof(uint32_t), out.data()};
    dispatch.threadsPerThreadgroup[0] = threads;
    dispatch.grid[0] = threadgroups;
    return run(*function.value, dispatch).value_or("");
  }

  // Runs without a fault, and gives the first words of `out`.
  Words results(size_t count, uint32_t threads = 1, uint32_t threadgroups = 1) {
    EXPECT_EQ((*this)(threads, threadgroups), "");
    return {out.begin(), out.begin() + count};
  }

  Result<Library> library;
  std::vector<ConstantValue> constants;
  Dispatch dispatch;
  Words out = Words(2048);
};

template <typename Value>
Words tabulate(uint32_t count, Value value) {
  Words words(count);
  for (uint32_t index = 0; index < count; ++index) words[index] = value(index);
  return words;
}

}  // namespace standin::shader
