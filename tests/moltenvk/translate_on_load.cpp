// Preloaded into a program, replaces all forms of its kernels by the MSL that MoltenVK would
// compile. For each module it runs `$TRANSLATE $TRANSLATED/N.spv`, which must leave N.metal beside
// it.
#include <dlfcn.h>
#include <sys/wait.h>

#include <algorithm>
#include <cstdlib>
#include <deque>
#include <fstream>
#include <functional>
#include <iterator>

#include "image/image.h"
#include "runtime/api/compiler_calls.h"
#include "runtime/backend/vulkan/execution_modes.h"
#include "runtime/support/features.h"

namespace smelt {
namespace {

bool runsOnMoltenVk(const image::Code& code) {
  return code.format == image::CodeFormat::SpirV &&
         (code.features & runtime::lackedByMoltenVk) == 0;
}

void translate(image::Code& code) {
  static unsigned count = 0;
  const char* folder = std::getenv("TRANSLATED");
  if (folder == nullptr) std::abort();
  const std::string name = std::to_string(count++);
  const std::string stem = folder + ("/" + name);
  const std::vector<uint32_t> words =
      runtime::vulkan::addExecutionModes(code.bytes, {.signedZeroInfNanPreserve = {16, 32}});
  std::ofstream(stem + ".spv", std::ios::binary)
      .write(reinterpret_cast<const char*>(words.data()),
             static_cast<std::streamsize>(words.size() * sizeof(uint32_t)));

  const std::string command = R"(eval "$TRANSLATE" '"$TRANSLATED"'/)" + name + ".spv";
  // NOLINTNEXTLINE(bugprone-command-processor): the command is the test's own.
  const int status = std::system(command.c_str());
  if (status != 0) std::_Exit(WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_FAILURE);

  std::ifstream file(stem + ".metal");
  const std::string text(std::istreambuf_iterator<char>(file), {});
  const auto bytes = std::as_bytes(std::span(text));
  code.bytes.assign(bytes.begin(), bytes.end());
  code.format = image::CodeFormat::Msl;
  code.features = 0;
}

const image::ModuleRecord* translated(const image::ModuleRecord& record) {
  image::Image image = image::decode(
      {static_cast<const std::byte*>(record.image), image::encodedSize(record.image)});
  for (image::Kernel& kernel : image.kernels) {
    std::erase_if(kernel.forms, std::not_fn(runsOnMoltenVk));
    std::ranges::for_each(kernel.forms, translate);
  }
  // The runtime reads these until the program ends.
  static auto& kept = *new std::deque<std::pair<image::ModuleRecord, std::vector<std::byte>>>;
  auto& [copy, bytes] = kept.emplace_back(record, image::encode(image));
  copy.image = bytes.data();
  return &copy;
}

}  // namespace
}  // namespace smelt

void** __cudaRegisterFatBinary(const smelt::image::ModuleRecord* record) {
  const auto real = reinterpret_cast<decltype(&__cudaRegisterFatBinary)>(
      dlsym(RTLD_NEXT, "__cudaRegisterFatBinary"));
  return real(smelt::translated(*record));
}
