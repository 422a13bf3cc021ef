#include "runtime/backend/vulkan/execution_modes.h"

#include <cstring>

#include "runtime/backend/vulkan/spirv_words.h"
#include "runtime/support/failure.h"

namespace smelt::runtime::vulkan {
namespace {

constexpr size_t headerWords = 5;

/// From SPV_KHR_maximal_reconvergence, which is newer than Debian 12's headers.
constexpr uint32_t maximallyReconvergesMode = 6023;

struct Landmarks {
  size_t afterCapabilities = headerWords;
  size_t entryPoint = 0;
  size_t firstDecoration = 0;
  bool hasGlslModel = false;
  Words sumsAndProducts;  ///< The ids of those of floats.
};

Landmarks findLandmarks(const Words& words) {
  Landmarks landmarks;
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
    if (operation == spv::OpFAdd || operation == spv::OpFSub || operation == spv::OpFMul)
      landmarks.sumsAndProducts.push_back(words[at + 2]);
  }
  if (landmarks.entryPoint == 0)
    failLoudly(cudaErrorInvalidKernelImage, "a kernel's SPIR-V module has no entry point");
  return landmarks;
}

void forbidContraction(Words& words, const Landmarks& landmarks) {
  Words decorations;
  for (const uint32_t id : landmarks.sumsAndProducts)
    append(decorations, spv::OpDecorate, {id, spv::DecorationNoContraction});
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
  if (modes.forbidsContraction && landmarks.hasGlslModel) forbidContraction(words, landmarks);
  const size_t afterEntryPoint =
      landmarks.entryPoint + (words[landmarks.entryPoint] >> spv::WordCountShift);
  words.insert(words.begin() + afterEntryPoint, settings.begin(), settings.end());
  words.insert(words.begin() + landmarks.afterCapabilities, requirements.begin(),
               requirements.end());
  return words;
}

}  // namespace smelt::runtime::vulkan
