#include "compiler/emit/spirv/matrices.h"

#include "image/image.h"

namespace smelt::spirv {
namespace {

using enum spv::Op;

// SPV_KHR_cooperative_matrix is newer than Debian 12's headers.
// NOLINTBEGIN(clang-analyzer-optin.core.EnumCastOutOfRange)
const auto matrixCapability = static_cast<spv::Capability>(6022);
const auto matrixType = static_cast<spv::Op>(4456);
const auto multiplyAdd = static_cast<spv::Op>(4459);
// NOLINTEND(clang-analyzer-optin.core.EnumCastOutOfRange)
enum class Use : uint8_t { A, B, Accumulator };

Id typeOfMatrix(Writer& writer, Id element, uint32_t columns, Use use) {
  constexpr uint32_t rows = 16;
  return writer.type(matrixType, {element, writer.word(spv::Scope::Subgroup), writer.word(rows),
                                  writer.word(columns), writer.word(use)});
}

Id compose(Body& body, Id type, llvm::ArrayRef<Word> elements) {
  Id matrix = body.compute(OpCompositeConstruct, type, {elements.front()});
  for (size_t i = 1; i < elements.size(); ++i)
    matrix = body.compute(OpCompositeInsert, type, {elements[i], matrix, i});
  return matrix;
}

/// Each of `words` holds two halves.
Id composeOperand(Body& body, llvm::ArrayRef<Word> words, uint32_t columns, Use use) {
  const Id half = body.writer.type(OpTypeFloat, {16});
  Words elements;
  for (const Word word : words) {
    const Id pair = body.compute(OpBitcast, body.writer.type(OpTypeVector, {half, 2}), {word});
    for (const int i : {0, 1})
      elements.emplace_back(body.compute(OpCompositeExtract, half, {pair, i}));
  }
  return compose(body, typeOfMatrix(body.writer, half, columns, use), elements);
}

}  // namespace

Id emitMatrixProduct(Body& body, const shader::Instruction& product) {
  Writer& writer = body.writer;
  writer.requireFeatures(image::CooperativeMatrices | image::Subgroup32);
  writer.require(matrixCapability, "SPV_KHR_cooperative_matrix");
  writer.require(spv::Capability::Float16);

  const Words operands = body.operandsOf(product);
  const llvm::ArrayRef words(operands);
  const Id real = writer.typeOf({shader::Scalar::F32});
  const Id accumulator = typeOfMatrix(writer, real, 8, Use::Accumulator);
  const Id result = body.compute(multiplyAdd, accumulator,
                                 {composeOperand(body, words.slice(0, 4), 16, Use::A),
                                  composeOperand(body, words.slice(4, 2), 8, Use::B),
                                  compose(body, accumulator, words.slice(6))});
  Words sums;
  for (uint32_t i = 0; i < product.type.lanes; ++i)
    sums.emplace_back(body.compute(OpCompositeExtract, real, {result, i}));
  return body.compute(OpCompositeConstruct, writer.typeOf(product.type), sums);
}

}  // namespace smelt::spirv
