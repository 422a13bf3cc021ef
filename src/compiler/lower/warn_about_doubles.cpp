#include "compiler/lower/warn_about_doubles.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/Support/LineIterator.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Regex.h>

#include "compiler/lower/ir_helpers.h"
#include "compiler/source_error.h"

namespace smelt::lower {
using namespace llvm;
namespace {

/// What a double was computed from, within one expression of the source.
struct Origins {
  SmallVector<Instruction*> arithmetic;
  SmallVector<FPExtInst*> floats;
  Instruction* literalUser = nullptr;
  bool hasInexactLiteral = false;
  bool hasOthers = false;   ///< Integers, or calls.
  bool hasDoubles = false;  ///< Variables, which are double on purpose.
};

bool fitsFloat(const ConstantFP& literal) {
  return ConstantFP::isValueValidForType(Type::getFloatTy(literal.getContext()),
                                         literal.getValue());
}

void trace(Instruction& user, Origins& origins) {
  for (Value* operand : user.operands()) {
    if (!operand->getType()->isDoubleTy()) continue;
    auto* source = dyn_cast<Instruction>(operand);
    if (const auto* literal = dyn_cast<ConstantFP>(operand)) {
      if (!isa<BinaryOperator>(user)) continue;
      if (origins.literalUser == nullptr) origins.literalUser = &user;
      origins.hasInexactLiteral |= !fitsFloat(*literal);
    } else if (auto* extension = dyn_cast<FPExtInst>(operand)) {
      origins.floats.push_back(extension);
    } else if (isa<SIToFPInst, UIToFPInst>(operand)) {
      origins.hasOthers = true;
    } else if (isa<BinaryOperator, UnaryOperator, CallInst, PHINode, SelectInst>(operand) &&
               source->hasOneUse()) {
      if (isa<BinaryOperator>(source)) origins.arithmetic.push_back(source);
      const auto isDouble = [](const Value* each) { return each->getType()->isDoubleTy(); };
      origins.hasOthers |= isa<CallInst>(source);
      origins.hasDoubles |= none_of(source->operands(), isDouble);
      trace(*source, origins);
    } else {
      origins.hasDoubles = true;
    }
  }
}

/// The IR of a cast is that of a promotion, so this reads the source just before the operand.
bool isWrittenCast(const FPExtInst* extension) {
  const DILocation* place = extension->getDebugLoc();
  if (place == nullptr || place->getColumn() == 0) return false;
  const auto file = MemoryBuffer::getFile(place->getFilename());
  if (!file) return false;
  line_iterator line(**file, /*SkipBlanks=*/false);
  while (!line.is_at_eof() && line.line_number() < place->getLine()) ++line;
  static const Regex cast(R"(double *(\)|>? *[({]) *$)");
  return cast.match(line->take_front(place->getColumn() - 1));
}

/// One operation on two floats rounds to float alike in either precision, which LLVM knows.
bool getsNarrowed(const Instruction& end, const Origins& origins) {
  return isa<FPTruncInst>(end) && origins.arithmetic.size() == 1 && !origins.hasInexactLiteral &&
         !origins.hasOthers;
}

/// The operation whose literal needlessly makes double of the expression that ends at `end`.
Instruction* findCulprit(Instruction& end) {
  if (!isa<FPTruncInst, FPToSIInst, FPToUIInst, FCmpInst>(end)) return nullptr;
  Origins origins;
  trace(end, origins);
  const bool isNeedless = origins.literalUser != nullptr && !origins.floats.empty() &&
                          !origins.hasDoubles && !getsNarrowed(end, origins) &&
                          none_of(origins.floats, isWrittenCast);
  return isNeedless ? origins.literalUser : nullptr;
}

}  // namespace

void warnAboutDoubles(Function& function, Context& context) {
  if (context.options.fp64 == Fp64Mode::Float) return;
  for (Instruction& instruction : instructions(function)) {
    const Instruction* culprit = findCulprit(instruction);
    const DILocation* place = culprit != nullptr ? culprit->getDebugLoc().get() : nullptr;
    if (place == nullptr || isLibraryHeader(place->getFilename())) continue;
    const std::string line = (place->getFilename() + ":" + Twine(place->getLine()) + ":").str();
    if (any_of(context.warnings, [&](StringRef each) { return each.starts_with(line); })) continue;
    context.warnings.push_back(
        warningAt(*culprit,
                  "a double literal makes this float arithmetic double, which is slow on Apple "
                  "GPUs; give it the suffix f, as in 0.5f, or cast to double if that is meant"));
  }
}

}  // namespace smelt::lower
