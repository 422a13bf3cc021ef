// The names of image::Feature bits, as messages and settings spell them.
#pragma once

#include <cstdint>
#include <string>

namespace smelt::runtime {

/// The names of a set of features, separated by commas.
std::string featureNames(uint32_t features);

/// 0 for an unknown name. "all-optional" stands for all that a portable form does without.
uint32_t featuresNamed(const std::string& name);

}  // namespace smelt::runtime
