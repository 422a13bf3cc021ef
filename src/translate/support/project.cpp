#include <smelt/project.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <mutex>
#include <set>
#include <sstream>

#include "image/image.h"
#include "runtime/api/compiler_calls.h"
#include "runtime/support/failure.h"
#include "runtime/support/platform.h"

namespace smelt {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void stop(const std::string& message) {
  runtime::warn(message);
  std::_Exit(EXIT_FAILURE);
}

fs::path executableFolder() { return fs::path(runtime::platform::executablePath()).parent_path(); }

std::vector<fs::path> shaderFolders() {
  std::vector<fs::path> folders;
  for (const fs::path& home : {executableFolder(), executableFolder() / "../Resources"}) {
    folders.push_back(home / "Shaders");
    std::error_code ignored;
    for (const fs::path& entry : fs::directory_iterator(home, ignored)) {
      if (entry.extension() != ".bundle" && entry.extension() != ".resources") continue;
      folders.insert(folders.end(), {entry / "Shaders", entry / "Contents/Resources/Shaders"});
    }
  }
  return folders;
}

/// Empty if there is none.
fs::path findFile(const fs::path& name) {
  static const auto* folders = new std::vector(shaderFolders());
  const auto found = std::ranges::find_if(
      *folders, [&](const fs::path& folder) { return fs::exists(folder / name); });
  return found != folders->end() ? *found / name : fs::path();
}

std::string readFile(const fs::path& name) {
  const std::ifstream file(findFile(name), std::ios::binary);
  if (!file) stop("cannot read Shaders/" + name.string() + " in " + executableFolder().string());
  return (std::ostringstream() << file.rdbuf()).str();
}

/// Metal compiles a text that has no folder, and so cannot find its headers.
void expand(const fs::path& name, std::set<fs::path>& seen, std::ostream& out) {
  if (!seen.insert(name).second) return;
  constexpr std::string_view include = "#include \"";
  std::istringstream text(readFile(name));
  out << "#line 1 " << name << '\n';
  int number = 1;
  for (std::string line; std::getline(text, line); ++number) {
    if (line.starts_with(include)) {
      const std::string header =
          line.substr(include.size(), line.find('"', include.size()) - include.size());
      expand((name.parent_path() / header).lexically_normal(), seen, out);
      out << "#line " << number + 1 << ' ' << name;
    } else if (!line.starts_with("#pragma once")) {
      out << line;
    }
    out << '\n';
  }
}

std::vector<std::byte> bytesOf(const std::string& text) {
  const auto bytes = std::as_bytes(std::span(text));
  return {bytes.begin(), bytes.end()};
}

image::Image readImage(const std::string& name) {
  try {
    return image::decode(bytesOf(readFile(name)));
  } catch (const image::FormatError& error) {
    stop("cannot load Shaders/" + name + ": " + error.what());
  }
}

/// Announces a module to the runtime, as the start-up code of a compiled CUDA file does.
class Module {
 public:
  explicit Module(const std::string& name) : name_("Compiled/" + name) {
    image::Image image = readImage(name_ + ".image");
    for (image::Kernel& kernel : image.kernels) {
      // In the file, each form holds the path of its text.
      for (image::Code& form : kernel.forms) {
        const std::string path(reinterpret_cast<const char*>(form.bytes.data()), form.bytes.size());
        form.bytes = bytesOf(readFile(path));
      }
    }
    encoded_ = image::encode(image);
    const image::ModuleRecord record = {.image = encoded_.data()};
    handle_ = __cudaRegisterFatBinary(&record);
    if (!findFile(name_ + ".managed.image").empty())
      addManaged(readImage(name_ + ".managed.image").globals);
    for (const image::Kernel& kernel : image.kernels) {
      nameKernel(newAddress(kernel.name), kernel.name.c_str());
    }
    for (const image::Symbol& symbol : image.globals.symbols) {
      if (!addresses_.contains(symbol.name))
        nameVariable(newAddress(symbol.name), symbol.name.c_str());
    }
  }

  const void* addressOf(const char* symbol) const {
    const auto found = addresses_.find(symbol);
    if (found == addresses_.end()) stop("Shaders/" + name_ + ".image lacks " + symbol);
    return found->second;
  }

  void nameKernel(const void* address, const char* symbol) {
    __cudaRegisterFunction(handle_, address, symbol, symbol, 0, {}, {}, {}, {}, {});
  }

  void nameVariable(const void* address, const char* symbol) {
    __cudaRegisterVar(handle_, address, symbol, symbol, 0, 0, 0, 0);
  }

 private:
  /// Any address will do that nothing else has.
  const void* newAddress(const std::string& symbol) {
    void*& address = addresses_[symbol];
    return address = static_cast<void*>(&address);
  }

  void addManaged(const image::Globals& values) {
    for (const image::Symbol& symbol : values.symbols) {
      std::vector<std::byte> initial(symbol.size);
      if (symbol.offset < values.initial.size()) {
        std::copy_n(&values.initial[symbol.offset], symbol.size, initial.begin());
      }
      __cudaRegisterManagedVar(handle_, &addresses_[symbol.name], initial.data(),
                               symbol.name.c_str(), symbol.size, image::argumentAlignment);
    }
  }

  std::string name_;
  std::vector<std::byte> encoded_;
  void** handle_ = nullptr;
  std::map<std::string, void*, std::less<>> addresses_;
};

/// Makes each value once. None is destroyed, since static objects may launch kernels at exit.
template <class Value>
Value& remembered(const char* key, const auto& recipe) {
  struct Store {
    std::mutex mutex;
    std::map<std::string, Value, std::less<>> values;
  };
  static auto* store = new Store;
  const std::scoped_lock lock(store->mutex);
  const auto found = store->values.find(key);
  return (found != store->values.end() ? found : store->values.emplace(key, recipe()).first)
      ->second;
}

Module& moduleNamed(const char* name) {
  return remembered<Module>(name, [&] { return std::string(name); });
}

}  // namespace
}  // namespace smelt

using namespace smelt;

const char* smeltShaderSource(const char* file) {
  const auto read = [&] {
    std::set<fs::path> seen;
    std::ostringstream text;
    expand(file, seen, text);
    return text.str();
  };
  return remembered<std::string>(file, read).c_str();
}

const void* smeltKernel(const char* module, const char* symbol) {
  return moduleNamed(module).addressOf(symbol);
}

const void* smeltVariable(const char* module, const char* symbol) {
  return moduleNamed(module).addressOf(symbol);
}

void smeltNameKernel(const void* address, const char* module, const char* symbol) {
  moduleNamed(module).nameKernel(address, symbol);
}

void smeltNameVariable(const void* address, const char* module, const char* symbol) {
  moduleNamed(module).nameVariable(address, symbol);
}
