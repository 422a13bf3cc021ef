#include "compiler/shader/arguments.h"

#include <llvm/Support/MathExtras.h>

#include "image/launch_abi.h"

namespace smelt::shader {

void describeArguments(const Function& kernel, image::Code& code) {
  walkWithCallees(kernel, [&](const Instruction& each) {
    if (each.op != Op::Argument) return;
    const auto end =
        static_cast<uint32_t>(llvm::alignTo(each.immediate + each.type.bytes(), sizeof(uint32_t)));
    code.inlineArgumentBytes = std::max(code.inlineArgumentBytes, end);
    code.readsArgumentsFromMemory |= each.immediate == offsetof(image::LaunchHeader, arguments);
    code.takesLocks |= each.immediate == offsetof(image::LaunchHeader, workspace);
  });
}

}  // namespace smelt::shader
