// Enough of SPIR-V's encoding to patch a module, and to write a very small one.
#pragma once

#include <cstdint>
#include <cstring>
#include <spirv/unified1/spirv.hpp>
#include <string_view>
#include <vector>

namespace smelt::runtime::vulkan {

using Words = std::vector<uint32_t>;

inline void append(Words& words, spv::Op operation, const Words& operands) {
  words.push_back((operands.size() + 1) << spv::WordCountShift | operation);
  words.insert(words.end(), operands.begin(), operands.end());
}

inline Words literal(std::string_view text) {
  Words words(text.size() / sizeof(uint32_t) + 1);
  std::memcpy(words.data(), text.data(), text.size());
  return words;
}

}  // namespace smelt::runtime::vulkan
