#include "compiler/lower/access_as_words.h"

namespace smelt::lower {
using namespace llvm;

void accessAsWords(Function& function, Context& context) {}

}  // namespace smelt::lower
