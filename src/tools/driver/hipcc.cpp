#include "tools/driver/hipcc.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/Regex.h>

namespace smelt::driver {
namespace {

/// These choose or tune AMD's hardware and tools.
bool isForAmd(llvm::StringRef word) {
  static const llvm::Regex pattern(
      "^(--(offload-arch|amdgpu-target|cuda-gpu-arch|rocm-path|hip-path|gpu-max-threads-per-block)="
      "|--hip-link$|--(no-)?offload-compress$|-m(no-)?(unsafe-fp-atomics|wavefrontsize64|cumode)$"
      "|-f(no-)?(gpu-flush-denormals-to-zero|hip-.*)$|-fno-gpu-rdc$|-Rpass)");
  return pattern.match(word);
}

std::string translate(llvm::StringRef word) {
  // nvcc would split a macro's value at its commas.
  if (word.starts_with("-D")) return llvm::join(llvm::split(word, ','), "\\,");
  return llvm::StringSwitch<llvm::StringRef>(word)
      .Case("-fgpu-rdc", "-rdc=true")
      .Case("--emit-static-lib", "-lib")
      .Case("--genco", "-fatbin")
      .Case("-Werror", "-Werror=all-warnings")
      .Case("-O", "-O1")
      .Default(word)
      .str();
}

}  // namespace

Words translateHipcc(const Words& arguments) {
  Words words = {"--hip", "--forward-unknown-to-host-compiler"};
  for (size_t at = 0; at < arguments.size(); ++at) {
    const std::string& word = arguments[at];
    if (word == "-mllvm" || word == "--offload-arch") {
      ++at;
    } else if (!isForAmd(word)) {
      words.push_back(translate(word));
    }
  }
  return words;
}

}  // namespace smelt::driver
