// A small PNG encoder.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

struct Image {
  int width;
  int height;
  std::vector<uint8_t> rgb;  ///< Row by row from the top.
};

std::string encodePng(const Image& image);
