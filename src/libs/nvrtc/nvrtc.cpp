// NVRTC's entry points, over the compiler.
#include <cuda.h>
#include <nvrtc.h>

#include <algorithm>
#include <array>
#include <utility>

#include <llvm/ADT/STLExtras.h>

#include "image/module_file.h"
#include "tools/driver/module.h"

// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
struct _nvrtcProgram {
  smelt::driver::Snippet snippet;
  std::optional<smelt::driver::BuiltSnippet> built;
  std::map<std::string, std::string> symbols;
};

namespace {

using namespace smelt::driver;

/// Most of NVRTC's options are nvcc's.
void takeOption(Snippet& snippet, llvm::StringRef option) {
  option = option.trim();
  const llvm::StringRef name = option.ltrim('-').split('=').first;
  if (name == "default-device" || name == "device-as-default-execution-space") {
    snippet.isDeviceByDefault = true;
  } else if (llvm::is_contained({"dc", "device-c", "dlto", "dlink-time-opt"}, name)) {
    snippet.flags.emplace_back("-rdc=true");
  } else if (!llvm::is_contained(
                 {"", "builtin-move-forward", "builtin-initializer-list", "minimal",
                  "no-source-include", "device-int128", "no-cache", "pch", "dw", "device-w"},
                 name)) {
    // A value may follow its option within one string.
    const auto [first, value] = option.split(' ');
    if (first.contains('=') || value.empty()) {
      snippet.flags.emplace_back(option);
    } else {
      snippet.flags.insert(snippet.flags.end(), {first.str(), value.trim().str()});
    }
  }
}

const std::string* moduleOf(nvrtcProgram program) {
  return program != nullptr && program->built && program->built->module ? &*program->built->module
                                                                        : nullptr;
}

const std::string* logOf(nvrtcProgram program) {
  static const std::string none;
  if (program == nullptr) return nullptr;
  return program->built ? &program->built->log : &none;
}

nvrtcResult measure(const std::string* text, size_t* bytes) {
  if (text == nullptr) return NVRTC_ERROR_INVALID_PROGRAM;
  if (bytes == nullptr) return NVRTC_ERROR_INVALID_INPUT;
  *bytes = text->size() + 1;
  return NVRTC_SUCCESS;
}

nvrtcResult copyOut(const std::string* text, char* to) {
  if (text == nullptr) return NVRTC_ERROR_INVALID_PROGRAM;
  if (to == nullptr) return NVRTC_ERROR_INVALID_INPUT;
  std::copy_n(text->c_str(), text->size() + 1, to);
  return NVRTC_SUCCESS;
}

nvrtcResult answer(int* place, int value) {
  if (place == nullptr) return NVRTC_ERROR_INVALID_INPUT;
  *place = value;
  return NVRTC_SUCCESS;
}

bool isList(int count, const char* const* strings) {
  return count == 0 ||
         (count > 0 && strings != nullptr && std::count(strings, strings + count, nullptr) == 0);
}

}  // namespace

const char* nvrtcGetErrorString(nvrtcResult result) {
  constexpr std::array names = {"NVRTC_SUCCESS",
                                "NVRTC_ERROR_OUT_OF_MEMORY",
                                "NVRTC_ERROR_PROGRAM_CREATION_FAILURE",
                                "NVRTC_ERROR_INVALID_INPUT",
                                "NVRTC_ERROR_INVALID_PROGRAM",
                                "NVRTC_ERROR_INVALID_OPTION",
                                "NVRTC_ERROR_COMPILATION",
                                "NVRTC_ERROR_BUILTIN_OPERATION_FAILURE",
                                "NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION",
                                "NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION",
                                "NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID",
                                "NVRTC_ERROR_INTERNAL_ERROR"};
  return static_cast<size_t>(result) < names.size() ? names[result] : "NVRTC_ERROR unknown";
}

nvrtcResult nvrtcVersion(int* major, int* minor) {
  return std::max(answer(major, CUDA_VERSION / 1000), answer(minor, CUDA_VERSION / 10 % 100));
}

nvrtcResult nvrtcGetNumSupportedArchs(int* count) { return answer(count, 1); }
nvrtcResult nvrtcGetSupportedArchs(int* architectures) { return answer(architectures, 70); }

nvrtcResult nvrtcCreateProgram(nvrtcProgram* program, const char* source, const char* name,
                               int headerCount, const char* const* headers,
                               const char* const* headerNames) {
  if (program == nullptr) return NVRTC_ERROR_INVALID_PROGRAM;
  if (source == nullptr || !isList(headerCount, headers) || !isList(headerCount, headerNames))
    return NVRTC_ERROR_INVALID_INPUT;
  const bool isNamed = name != nullptr && *name != '\0';
  *program =
      new _nvrtcProgram{.snippet = {.name = isNamed ? name : "default_program", .text = source}};
  for (int i = 0; i < headerCount; ++i)
    (*program)->snippet.headers.emplace(headerNames[i], headers[i]);
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram* program) {
  if (program == nullptr || *program == nullptr) return NVRTC_ERROR_INVALID_PROGRAM;
  delete std::exchange(*program, nullptr);
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcAddNameExpression(nvrtcProgram program, const char* expression) {
  if (program == nullptr) return NVRTC_ERROR_INVALID_PROGRAM;
  if (expression == nullptr) return NVRTC_ERROR_INVALID_INPUT;
  if (program->built) return NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION;
  program->snippet.expressions.emplace_back(expression);
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int optionCount, const char* const* options) {
  if (program == nullptr) return NVRTC_ERROR_INVALID_PROGRAM;
  if (!isList(optionCount, options)) return NVRTC_ERROR_INVALID_INPUT;
  Snippet snippet = program->snippet;
  for (int i = 0; i < optionCount; ++i) takeOption(snippet, options[i]);
  nvrtcResult blame = NVRTC_ERROR_INVALID_OPTION;
  try {
    parseSnippetFlags(snippet.flags);
    blame = NVRTC_ERROR_INTERNAL_ERROR;
    program->built = buildSnippet(snippet, toolkitOfLibrary());
    const std::string* module = moduleOf(program);
    if (module == nullptr) return NVRTC_ERROR_COMPILATION;
    program->symbols = smelt::image::parseModule(module->c_str()).symbols;
    return NVRTC_SUCCESS;
  } catch (const std::exception& failure) {
    program->built = {.log = std::string("nvrtc: error: ") + failure.what() + "\n"};
    return blame;
  }
}

nvrtcResult nvrtcGetLoweredName(nvrtcProgram program, const char* expression, const char** name) {
  if (program == nullptr) return NVRTC_ERROR_INVALID_PROGRAM;
  if (expression == nullptr || name == nullptr) return NVRTC_ERROR_INVALID_INPUT;
  if (moduleOf(program) == nullptr) return NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION;
  const auto found = program->symbols.find(expression);
  if (found == program->symbols.end()) return NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID;
  *name = found->second.c_str();
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram program, size_t* bytes) {
  return measure(logOf(program), bytes);
}
nvrtcResult nvrtcGetProgramLog(nvrtcProgram program, char* log) {
  return copyOut(logOf(program), log);
}
nvrtcResult nvrtcGetPTXSize(nvrtcProgram program, size_t* bytes) {
  return measure(moduleOf(program), bytes);
}
nvrtcResult nvrtcGetPTX(nvrtcProgram program, char* module) {
  return copyOut(moduleOf(program), module);
}
nvrtcResult nvrtcGetCUBINSize(nvrtcProgram program, size_t* bytes) {
  return nvrtcGetPTXSize(program, bytes);
}
nvrtcResult nvrtcGetCUBIN(nvrtcProgram program, char* module) {
  return nvrtcGetPTX(program, module);
}
nvrtcResult nvrtcGetLTOIRSize(nvrtcProgram program, size_t* bytes) {
  return nvrtcGetPTXSize(program, bytes);
}
nvrtcResult nvrtcGetLTOIR(nvrtcProgram program, char* module) {
  return nvrtcGetPTX(program, module);
}
