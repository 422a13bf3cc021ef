#include "compiler/lower/warn_about_doubles.h"

namespace smelt::lower {
using namespace llvm;

void warnAboutDoubles(Function& function, Context& context) {}

}  // namespace smelt::lower
