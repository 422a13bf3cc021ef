#include "runtime/support/features.h"

#include "image/image.h"

namespace smelt::runtime {
namespace {

struct NamedFeature {
  image::Feature feature;
  const char* name;
  bool optional;
};

constexpr NamedFeature namedFeatures[] = {
    {image::Subgroup32, "Subgroup32", true},
    {image::BarriersSkipExitedThreads, "BarriersSkipExitedThreads", true},
    {image::SharedExplicitLayout, "SharedExplicitLayout", true},
    {image::InlineArguments256, "InlineArguments256", true},
    {image::Float64, "Float64", false},
    {image::GlobalInt64Atomics, "GlobalInt64Atomics", false},
    {image::SharedInt64Atomics, "SharedInt64Atomics", false},
    {image::GlobalFloat32AtomicAdd, "GlobalFloat32AtomicAdd", true},
    {image::SharedFloat32AtomicAdd, "SharedFloat32AtomicAdd", true},
    {image::GlobalFloat64AtomicAdd, "GlobalFloat64AtomicAdd", true},
    {image::FusedMultiplyAdd, "FusedMultiplyAdd", true},
    {image::Float64Rounding, "Float64Rounding", true},
    {image::X86V2, "X86V2", false},
    {image::X86V3, "X86V3", false},
    {image::X86V4, "X86V4", false},
};

}  // namespace

std::string featureNames(uint32_t features) {
  std::string names;
  for (const NamedFeature& known : namedFeatures) {
    if (features & known.feature) names.append(names.empty() ? "" : ", ").append(known.name);
  }
  return names;
}

uint32_t featuresNamed(const std::string& name) {
  uint32_t features = 0;
  for (const NamedFeature& known : namedFeatures) {
    if (name == known.name || (name == "all-optional" && known.optional)) features |= known.feature;
  }
  return features;
}

}  // namespace smelt::runtime
