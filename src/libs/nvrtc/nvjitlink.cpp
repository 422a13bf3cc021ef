// nvJitLink's entry points, over the device link.
#include <cuda.h>
#include <nvJitLink.h>

#include <algorithm>
#include <span>
#include <utility>

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include "compiler/frontend/device_units.h"
#include "image/module_file.h"
#include "tools/driver/failure.h"
#include "tools/driver/module.h"

// NOLINTNEXTLINE(readability-identifier-naming)
struct nvJitLink {
  smelt::DeviceUnits units;
  smelt::driver::Words flags;  ///< As for smeltcc.
  std::optional<std::string> module;
  std::string errors;
  std::string notes;
};

namespace {

using namespace smelt::driver;

/// Turns what `body` throws into a line of the log, and `blame`.
nvJitLinkResult attempt(nvJitLinkHandle link, nvJitLinkResult blame, const auto& body) {
  if (link == nullptr) return NVJITLINK_ERROR_INVALID_INPUT;
  try {
    body();
    return NVJITLINK_SUCCESS;
  } catch (const std::exception& failure) {
    link->errors += std::string("error: ") + failure.what() + "\n";
    return blame;
  }
}

void takeOption(nvJitLink& link, llvm::StringRef option) {
  const auto [name, value] = option.ltrim('-').split('=');
  if (name == "fma") {
    if (value == "0" || value == "false") link.flags.emplace_back("-fmad=false");
    return;
  }
  // These only tune NVIDIA's code, or repeat what the inputs were compiled with.
  constexpr llvm::StringLiteral ignored =
      "O0 O1 O2 O3 Xnvvm Xptxas arch device-stack-protector ftz g jump-table-density kernels-used "
      "lineinfo lto maxrregcount no-cache optimize-unused-variables prec-div prec-sqrt ptx "
      "split-compile split-compile-extended time variables-used verbose";
  if (!llvm::is_contained(llvm::split(ignored, ' '), name))
    throw Failure("unknown option '" + option.str() + "'");
}

void addInput(nvJitLink& link, const std::string& bytes, const std::string& name) {
  if (smelt::image::isModule(bytes.c_str())) {
    std::string unit = smelt::image::parseModule(bytes.c_str()).unit;
    if (unit.empty()) throw Failure("'" + name + "' is the result of a link, and is final");
    link.units.add(std::move(unit));
  } else if (!link.units.read(llvm::MemoryBufferRef(bytes, name))) {
    throw Failure("'" + name +
                  "' holds no device code of Smelt's; build it from its source, with NVRTC, "
                  "smeltcc -ptx or smeltcc -dc");
  }
}

const std::string* moduleOf(nvJitLinkHandle link) {
  return link != nullptr && link->module ? &*link->module : nullptr;
}
const std::string* errorsOf(nvJitLinkHandle link) {
  return link != nullptr ? &link->errors : nullptr;
}
const std::string* notesOf(nvJitLinkHandle link) {
  return link != nullptr ? &link->notes : nullptr;
}

/// Programs take a size above 0 to mean that there is something to report.
size_t sizeOf(const std::string& text) { return text.empty() ? 0 : text.size() + 1; }

nvJitLinkResult measure(const std::string* text, size_t* bytes) {
  if (text == nullptr || bytes == nullptr) return NVJITLINK_ERROR_INVALID_INPUT;
  *bytes = sizeOf(*text);
  return NVJITLINK_SUCCESS;
}

nvJitLinkResult copyOut(const std::string* text, void* to) {
  if (text == nullptr || (to == nullptr && !text->empty())) return NVJITLINK_ERROR_INVALID_INPUT;
  std::copy_n(text->c_str(), sizeOf(*text), static_cast<char*>(to));
  return NVJITLINK_SUCCESS;
}

}  // namespace

nvJitLinkResult nvJitLinkVersion(unsigned int* major, unsigned int* minor) {
  if (major == nullptr || minor == nullptr) return NVJITLINK_ERROR_INVALID_INPUT;
  *major = CUDA_VERSION / 1000;
  *minor = CUDA_VERSION / 10 % 100;
  return NVJITLINK_SUCCESS;
}

nvJitLinkResult nvJitLinkCreate(nvJitLinkHandle* handle, uint32_t optionCount,
                                const char** options) {
  if (handle == nullptr || (optionCount > 0 && options == nullptr))
    return NVJITLINK_ERROR_INVALID_INPUT;
  *handle = new nvJitLink;
  return attempt(*handle, NVJITLINK_ERROR_UNRECOGNIZED_OPTION, [&] {
    for (const char* option : std::span(options, optionCount)) takeOption(**handle, option);
  });
}

nvJitLinkResult nvJitLinkDestroy(nvJitLinkHandle* handle) {
  if (handle == nullptr || *handle == nullptr) return NVJITLINK_ERROR_INVALID_INPUT;
  delete std::exchange(*handle, nullptr);
  return NVJITLINK_SUCCESS;
}

nvJitLinkResult nvJitLinkAddData(nvJitLinkHandle handle, nvJitLinkInputType, const void* data,
                                 size_t bytes, const char* name) {
  return attempt(handle, NVJITLINK_ERROR_INVALID_INPUT, [&] {
    if (data == nullptr) throw Failure("an input is null");
    addInput(*handle, {static_cast<const char*>(data), bytes}, name != nullptr ? name : "");
  });
}

nvJitLinkResult nvJitLinkAddFile(nvJitLinkHandle handle, nvJitLinkInputType, const char* path) {
  return attempt(handle, NVJITLINK_ERROR_INVALID_INPUT, [&] {
    if (path == nullptr) throw Failure("an input is null");
    addInput(*handle, readFile(path), path);
  });
}

nvJitLinkResult nvJitLinkComplete(nvJitLinkHandle handle) {
  const nvJitLinkResult result = attempt(handle, NVJITLINK_ERROR_INTERNAL, [&] {
    const BuiltSnippet built = linkUnits(handle->units, handle->flags, toolkitOfLibrary());
    handle->module = built.module;
    (built.module ? handle->notes : handle->errors) += built.log;
  });
  return result == NVJITLINK_SUCCESS && !handle->module ? NVJITLINK_ERROR_NVVM_COMPILE : result;
}

nvJitLinkResult nvJitLinkGetLinkedCubinSize(nvJitLinkHandle handle, size_t* bytes) {
  return measure(moduleOf(handle), bytes);
}
nvJitLinkResult nvJitLinkGetLinkedCubin(nvJitLinkHandle handle, void* module) {
  return copyOut(moduleOf(handle), module);
}
nvJitLinkResult nvJitLinkGetLinkedPtxSize(nvJitLinkHandle handle, size_t* bytes) {
  return nvJitLinkGetLinkedCubinSize(handle, bytes);
}
nvJitLinkResult nvJitLinkGetLinkedPtx(nvJitLinkHandle handle, char* module) {
  return nvJitLinkGetLinkedCubin(handle, module);
}
nvJitLinkResult nvJitLinkGetErrorLogSize(nvJitLinkHandle handle, size_t* bytes) {
  return measure(errorsOf(handle), bytes);
}
nvJitLinkResult nvJitLinkGetErrorLog(nvJitLinkHandle handle, char* log) {
  return copyOut(errorsOf(handle), log);
}
nvJitLinkResult nvJitLinkGetInfoLogSize(nvJitLinkHandle handle, size_t* bytes) {
  return measure(notesOf(handle), bytes);
}
nvJitLinkResult nvJitLinkGetInfoLog(nvJitLinkHandle handle, char* log) {
  return copyOut(notesOf(handle), log);
}
