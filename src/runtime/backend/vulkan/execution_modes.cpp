#include "runtime/backend/vulkan/execution_modes.h"

#include <cstring>
#include <unordered_set>

#include "runtime/backend/vulkan/spirv_words.h"
#include "runtime/support/failure.h"

namespace smelt::runtime::vulkan {
namespace {

constexpr size_t headerWords = 5;

/// From SPV_KHR_maximal_reconvergence, which is newer than Debian 12's headers.
constexpr uint32_t maximallyReconvergesMode = 6023;
/// And from SPV_KHR_float_controls2.
constexpr uint32_t floatControls2Capability = 6029;
constexpr uint32_t allowContract = 0x10000;

struct Landmarks {
  size_t afterCapabilities = headerWords;
  size_t entryPoint = 0;
  size_t firstDecoration = 0;
  bool hasGlslModel = false;
  Words sumsAndProducts;  ///< The ids of those of floats, without NoContraction.
};

Landmarks findLandmarks(const Words& words) {
  Landmarks landmarks;
  std::unordered_set<uint32_t> exact;
  for (size_t at = headerWords, length = 0; at < words.size(); at += length) {
    const uint32_t operation = words[at] & spv::OpCodeMask;
    length = words[at] >> spv::WordCountShift;
    if (length == 0 || length > words.size() - at) break;
    if (operation == spv::OpCapability) landmarks.afterCapabilities = at + length;
    if (length < 3) continue;
    if (operation == spv::OpMemoryModel)
      landmarks.hasGlslModel = words[at + 2] == spv::MemoryModelGLSL450;
    if (operation == spv::OpEntryPoint) landmarks.entryPoint = at;
    if (operation == spv::OpDecorate && landmarks.firstDecoration == 0)
      landmarks.firstDecoration = at;
    if (operation == spv::OpDecorate && words[at + 2] == spv::DecorationNoContraction)
      exact.insert(words[at + 1]);
    const bool isSumOrProduct =
        operation == spv::OpFAdd || operation == spv::OpFSub || operation == spv::OpFMul;
    if (isSumOrProduct && !exact.contains(words[at + 2]))
      landmarks.sumsAndProducts.push_back(words[at + 2]);
  }
  if (landmarks.entryPoint == 0)
    failLoudly(cudaErrorInvalidKernelImage, "a kernel's SPIR-V module has no entry point");
  return landmarks;
}

void decorateArithmetic(Words& words, const Landmarks& landmarks, const Words& decoration) {
  Words decorations;
  for (const uint32_t id : landmarks.sumsAndProducts) {
    Words operands = decoration;
    operands.insert(operands.begin(), id);
    append(decorations, spv::OpDecorate, operands);
  }
  words.insert(words.begin() + landmarks.firstDecoration, decorations.begin(), decorations.end());
}

}  // namespace

std::vector<uint32_t> addExecutionModes(std::span<const std::byte> module,
                                        const ExecutionModes& modes) {
  Words words(module.size() / sizeof(uint32_t));
  std::memcpy(words.data(), module.data(), words.size() * sizeof(uint32_t));
  const Landmarks landmarks = findLandmarks(words);
  const uint32_t function = words[landmarks.entryPoint + 2];

  Words requirements;
  Words settings;
  const auto set = [&](spv::Capability capability, spv::ExecutionMode mode, const Words& widths) {
    if (!widths.empty()) append(requirements, spv::OpCapability, {capability});
    for (const uint32_t width : widths)
      append(settings, spv::OpExecutionMode, {function, mode, width});
  };
  set(spv::CapabilitySignedZeroInfNanPreserve, spv::ExecutionModeSignedZeroInfNanPreserve,
      modes.signedZeroInfNanPreserve);
  set(spv::CapabilityDenormPreserve, spv::ExecutionModeDenormPreserve, modes.denormPreserve);
  set(spv::CapabilityRoundingModeRTE, spv::ExecutionModeRoundingModeRTE, modes.roundingModeRte);
  if (modes.maximallyReconverges) {
    append(requirements, spv::OpExtension, literal("SPV_KHR_maximal_reconvergence"));
    append(settings, spv::OpExecutionMode, {function, maximallyReconvergesMode});
  }

  // From the back, so that the landmarks stay where they are.
  if (modes.allowsOnlyContraction && !landmarks.hasGlslModel &&
      !landmarks.sumsAndProducts.empty()) {
    decorateArithmetic(words, landmarks, {spv::DecorationFPFastMathMode, allowContract});
    requirements.insert(requirements.begin(),
                        {2U << spv::WordCountShift | spv::OpCapability, floatControls2Capability});
    append(requirements, spv::OpExtension, literal("SPV_KHR_float_controls2"));
  } else if (modes.forbidsContraction) {
    decorateArithmetic(words, landmarks, {spv::DecorationNoContraction});
  }
  const size_t afterEntryPoint =
      landmarks.entryPoint + (words[landmarks.entryPoint] >> spv::WordCountShift);
  words.insert(words.begin() + afterEntryPoint, settings.begin(), settings.end());
  words.insert(words.begin() + landmarks.afterCapabilities, requirements.begin(),
               requirements.end());
  return words;
}

}  // namespace smelt::runtime::vulkan
