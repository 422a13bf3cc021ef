#include "runtime/backend/vulkan/execution_modes.h"

#include <cstring>
#include <unordered_set>
#include <utility>

#include "runtime/backend/vulkan/spirv_words.h"
#include "runtime/support/failure.h"

namespace smelt::runtime::vulkan {
namespace {

constexpr size_t headerWords = 5;
constexpr size_t boundIndex = 3;

/// From SPV_KHR_maximal_reconvergence, which is newer than Debian 12's headers.
constexpr uint32_t maximallyReconvergesMode = 6023;
/// And from SPV_KHR_float_controls2.
constexpr uint32_t floatControls2Capability = 6029;
constexpr uint32_t fastMathDefaultMode = 6028;
constexpr uint32_t allowContract = 0x10000;

struct Landmarks {
  size_t afterCapabilities = headerWords;
  size_t entryPoint = 0;
  size_t firstDecoration = 0;
  bool hasGlslModel = false;
  Words floatTypes;
  Words sumsAndProducts;  ///< The ids of those of floats, without NoContraction.
};

void forEachInstruction(const Words& words, const auto& visit) {
  for (size_t at = headerWords, length = 0; at < words.size(); at += length) {
    length = words[at] >> spv::WordCountShift;
    if (length == 0 || length > words.size() - at) break;
    visit(words[at] & spv::OpCodeMask, std::span(words).subspan(at, length));
  }
}

Landmarks findLandmarks(const Words& words) {
  Landmarks landmarks;
  std::unordered_set<uint32_t> exact;
  forEachInstruction(words, [&](uint32_t operation, std::span<const uint32_t> instruction) {
    const size_t at = instruction.data() - words.data();
    if (operation == spv::OpCapability) landmarks.afterCapabilities = at + instruction.size();
    if (instruction.size() < 3) return;
    if (operation == spv::OpMemoryModel)
      landmarks.hasGlslModel = instruction[2] == spv::MemoryModelGLSL450;
    if (operation == spv::OpEntryPoint) landmarks.entryPoint = at;
    if (operation == spv::OpTypeFloat) landmarks.floatTypes.push_back(instruction[1]);
    if (operation == spv::OpDecorate && landmarks.firstDecoration == 0)
      landmarks.firstDecoration = at;
    if (operation == spv::OpDecorate && instruction[2] == spv::DecorationNoContraction)
      exact.insert(instruction[1]);
    const bool isSumOrProduct =
        operation == spv::OpFAdd || operation == spv::OpFSub || operation == spv::OpFMul;
    if (isSumOrProduct && !exact.contains(instruction[2]))
      landmarks.sumsAndProducts.push_back(instruction[2]);
  });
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

/// Restates the module in the terms of SPV_KHR_float_controls2: `fusable` may be fused, and nothing
/// else is allowed anywhere. Without that default, NVIDIA's driver ignores NoContraction in a
/// module that has the capability.
Words allowOnlyContraction(const Words& words, const Landmarks& landmarks) {
  Words result(words.begin(), words.begin() + headerWords);
  const uint32_t noFlags = result[boundIndex]++;
  Words fusable = landmarks.sumsAndProducts;
  forEachInstruction(words, [&](uint32_t operation, std::span<const uint32_t> instruction) {
    if (operation == spv::OpDecorate) {
      for (const uint32_t id : std::exchange(fusable, {}))
        append(result, spv::OpDecorate, {id, spv::DecorationFPFastMathMode, allowContract});
      if (instruction[2] == spv::DecorationNoContraction)
        return append(result, spv::OpDecorate, {instruction[1], spv::DecorationFPFastMathMode, 0});
    }
    result.insert(result.end(), instruction.begin(), instruction.end());
    if (operation == spv::OpTypeInt && instruction[2] == 32)
      append(result, spv::OpConstant, {instruction[1], noFlags, 0});
    if (operation != spv::OpEntryPoint) return;
    for (const uint32_t type : landmarks.floatTypes)
      append(result, spv::OpExecutionModeId, {instruction[2], fastMathDefaultMode, type, noFlags});
  });
  return result;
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
  const bool fuses =
      modes.allowsOnlyContraction && !landmarks.hasGlslModel && !landmarks.sumsAndProducts.empty();
  if (fuses) {
    append(requirements, spv::OpCapability, {floatControls2Capability});
  } else {
    set(spv::CapabilitySignedZeroInfNanPreserve, spv::ExecutionModeSignedZeroInfNanPreserve,
        modes.signedZeroInfNanPreserve);
  }
  set(spv::CapabilityDenormPreserve, spv::ExecutionModeDenormPreserve, modes.denormPreserve);
  set(spv::CapabilityRoundingModeRTE, spv::ExecutionModeRoundingModeRTE, modes.roundingModeRte);
  if (fuses) append(requirements, spv::OpExtension, literal("SPV_KHR_float_controls2"));
  if (modes.maximallyReconverges) {
    append(requirements, spv::OpExtension, literal("SPV_KHR_maximal_reconvergence"));
    append(settings, spv::OpExecutionMode, {function, maximallyReconvergesMode});
  }

  // From the back, so that the landmarks stay where they are.
  if (modes.forbidsContraction && !fuses) forbidContraction(words, landmarks);
  const size_t afterEntryPoint =
      landmarks.entryPoint + (words[landmarks.entryPoint] >> spv::WordCountShift);
  words.insert(words.begin() + afterEntryPoint, settings.begin(), settings.end());
  words.insert(words.begin() + landmarks.afterCapabilities, requirements.begin(),
               requirements.end());
  return fuses ? allowOnlyContraction(words, landmarks) : words;
}

}  // namespace smelt::runtime::vulkan
