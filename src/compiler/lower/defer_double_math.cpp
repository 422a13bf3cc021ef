#include "compiler/lower/defer_double_math.h"

#include <llvm/IR/Instructions.h>

#include "compiler/lower/link_library.h"

namespace smelt::lower {
using namespace llvm;
namespace {

constexpr StringLiteral libraryPrefix = "__nv_";
constexpr StringLiteral deferredPrefix = "__smelt_deferred_";

/// Those of src/device/fp64/pair_functions.cu. They lack pow, whose whole results must be exact.
constexpr auto inPairs = std::to_array<StringRef>({"cos", "exp", "log", "rsqrt", "sin"});

constexpr auto inFloats = std::to_array<StringRef>(
    {"acos",  "acosh",      "asin",  "asinh", "atan",  "atan2",   "atanh",   "cbrt",
     "cos",   "cosh",       "cospi", "erf",   "erfc",  "erfinv",  "erfcinv", "erfcx",
     "exp",   "exp10",      "exp2",  "expm1", "hypot", "log",     "lgamma",  "log10",
     "log1p", "log2",       "pow",   "rcbrt", "rsqrt", "normcdf", "sin",     "sinh",
     "sinpi", "normcdfinv", "tan",   "tanh",  "tgamma"});

}  // namespace

void deferDoubleMath(Module& module, Context& context) {
  const Fp64Mode mode = context.options.fp64;
  if (mode == Fp64Mode::Exact) return;
  for (const StringRef name : mode == Fp64Mode::Fast ? ArrayRef<StringRef>(inPairs) : inFloats) {
    Function* function = module.getFunction((libraryPrefix + name).str());
    if (function == nullptr || !function->isDeclaration()) continue;
    function->setName(deferredPrefix + name);
    function->addFnAttr(keptCallAttribute);
  }
}

StringRef deferredFunctionOf(const Instruction& instruction) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  StringRef name = call != nullptr ? call->getCalledOperand()->getName() : "";
  return name.consume_front(deferredPrefix) ? name : "";
}

void restoreDoubleMath(Module& module) {
  for (Function& function : module) {
    StringRef name = function.getName();
    if (!name.consume_front(deferredPrefix)) continue;
    function.setName((libraryPrefix + name).str());
    function.removeFnAttr(keptCallAttribute);
  }
}

}  // namespace smelt::lower
