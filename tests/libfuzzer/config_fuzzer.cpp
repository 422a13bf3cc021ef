// A configuration is read, or else refused with its file and line.
#include <cstdlib>
#include <fstream>

#include "tools/driver/failure.h"
#include "tools/driver/files.h"
#include "translate/config.h"

// NOLINTNEXTLINE(readability-identifier-naming): named by libFuzzer
extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  static smelt::driver::ScratchFolder scratch;
  static const std::string file = scratch.newFile("smelt.toml");
  std::filesystem::remove(file);  // Some file systems flush a file that is written over.
  std::ofstream(file, std::ios::binary) << std::string_view(data, size);
  try {
    smelt::translate::readConfig(file);
  } catch (const smelt::driver::Failure& failure) {
    const std::string_view message = failure.what();
    if (message.starts_with(file + ":") && std::atoi(&message[file.size() + 1]) > 0) return 0;
    throw;
  }
  return 0;
}
