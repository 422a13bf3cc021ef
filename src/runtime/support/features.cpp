#include "runtime/support/features.h"

#include <algorithm>
#include <span>

namespace smelt::runtime {
namespace {

struct NamedFeature {
  uint32_t features;
  const char* name;
};

constexpr NamedFeature namedFeatures[] = {
    {image::Subgroup32, "Subgroup32"},
    {image::BarriersSkipExitedThreads, "BarriersSkipExitedThreads"},
    {image::SharedExplicitLayout, "SharedExplicitLayout"},
    {image::InlineArguments256, "InlineArguments256"},
    {image::Float64, "Float64"},
    {image::GlobalInt64Atomics, "GlobalInt64Atomics"},
    {image::SharedInt64Atomics, "SharedInt64Atomics"},
    {image::GlobalFloat32AtomicAdd, "GlobalFloat32AtomicAdd"},
    {image::SharedFloat32AtomicAdd, "SharedFloat32AtomicAdd"},
    {image::GlobalFloat64AtomicAdd, "GlobalFloat64AtomicAdd"},
    {image::FusedMultiplyAdd, "FusedMultiplyAdd"},
    {image::Float64Rounding, "Float64Rounding"},
    {image::MemoryModel, "MemoryModel"},
    {image::ShaderClock, "ShaderClock"},
    {image::CooperativeMatrices, "CooperativeMatrices"},
    {image::X86V2, "X86V2"},
    {image::X86V3, "X86V3"},
    {image::X86V4, "X86V4"},
};

constexpr NamedFeature namedGroups[] = {
    {image::Subgroup32 | image::BarriersSkipExitedThreads | image::SharedExplicitLayout |
         image::InlineArguments256 | image::GlobalFloat32AtomicAdd | image::SharedFloat32AtomicAdd |
         image::GlobalFloat64AtomicAdd | image::FusedMultiplyAdd | image::Float64Rounding |
         image::ShaderClock | image::CooperativeMatrices,
     "all-optional"},
    {lackedByMoltenVk, "like-apple"},
};

}  // namespace

std::string featureNames(uint32_t features) {
  std::string names;
  for (const NamedFeature& known : namedFeatures) {
    if (features & known.features) names.append(names.empty() ? "" : ", ").append(known.name);
  }
  return names;
}

uint32_t featuresNamed(const std::string& name) {
  for (const auto& table : {std::span<const NamedFeature>(namedFeatures), {namedGroups}}) {
    const auto found = std::ranges::find(table, name, &NamedFeature::name);
    if (found != table.end()) return found->features;
  }
  return 0;
}

}  // namespace smelt::runtime
