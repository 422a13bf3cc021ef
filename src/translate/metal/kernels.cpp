#include "translate/metal/kernels.h"

namespace smelt::translate::metal {

Files printKernels(Program& program, std::vector<Finding>& findings) {
  for (Unit& unit : program.units) {
    for (Kernel& kernel : unit.kernels) {
      if (kernel.whyCompiled.empty()) kernel.whyCompiled = "it has no printed form";
    }
  }
  return {};
}

}  // namespace smelt::translate::metal
