// A configuration is read, or else refused with its file and line.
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
    const size_t line = file.size() + 1;
    if (!message.starts_with(file + ":") || message.find_first_of("123456789", line) != line) throw;
  }
  return 0;
}
