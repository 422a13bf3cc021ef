// An image or a module is refused, or else reads the same once it has been written again.
#include <cstdlib>
#include <cstring>

#include "image/module_file.h"

namespace {

using namespace smelt::image;

void tryImage(std::string_view bytes) {
  const Image image = decode(std::as_bytes(std::span(bytes)));
  if (decode(encode(image)) != image) std::abort();
}

void tryModule(const std::string& text) {
  const ModuleFile module = parseModule(text.c_str());
  if (parseModule(printModule(module).c_str()) != module) std::abort();
  tryImage(module.image);
}

/// The seeds are made here, so that they follow the format when it changes.
std::string seed(bool asModule) {
  const Code code = {.format = CodeFormat::SpirV, .bytes = {std::byte{7}}};
  const std::vector<std::byte> bytes =
      encode({.kernels = {{.name = "k",
                           .parameters = {{64, 8}},
                           .argumentBytes = 256,
                           .forms = {code, {}, code}}},
              .globals = {32, {std::byte{1}}, {8}, {{"table", 16, 16}}}});
  const std::string image(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  return asModule ? printModule({.image = image, .symbols = {{"f<int>", "k"}}}) : image;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): named by libFuzzer
extern "C" size_t LLVMFuzzerMutate(char* data, size_t size, size_t most);

extern "C" size_t LLVMFuzzerCustomMutator(char* data, size_t size, size_t most, unsigned random) {
  if (random % 256 < 2) return seed(random % 2 == 0).copy(data, most);
  const uint64_t length = LLVMFuzzerMutate(data, size, most);
  // An image's second word is its length, which must be right for it to be read any further.
  if (random % 4 != 0 && std::string_view(data, length).starts_with("SMLT") &&
      length >= 2 * sizeof length) {
    std::memcpy(data + sizeof length, &length, sizeof length);
  }
  return length;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  const std::string input(data, size);
  try {
    isModule(input.c_str()) ? tryModule(input) : tryImage({data, size});
  } catch (const FormatError&) {
    return 0;
  }
  return 0;
}
// NOLINTEND(readability-identifier-naming)
