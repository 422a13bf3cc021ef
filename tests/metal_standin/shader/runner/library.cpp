#include <dlfcn.h>

#include <algorithm>
#include <iomanip>
#include <sstream>

#include "shader/runner/code.h"
#include "shader/unchecked.h"

namespace standin::shader {
namespace {

constexpr uint32_t newestLanguageVersion = 320;

// Options become source text, so that text alone names an entry of the cache.
std::string preludeFor(std::string_view source, const Options& options) {
  std::string text = "#define __METAL_VERSION__ " + std::to_string(options.languageVersion) + "\n";
  if (!options.preciseFunctions) text += "#define __METAL_FAST_FUNCTIONS\n";
  const std::string library = "#include <metal_stdlib>";
  return source.find(library) == std::string_view::npos ? text : text + library;
}

std::string withOptions(std::string_view source, const Options& options) {
  std::string text;
  for (const auto& [name, value] : options.macros) {
    text.append("#define ").append(name).append(" ").append(value).append("\n");
  }
  if (options.mathMode == MathMode::Fast) text += "__METAL_FAST_MATH\n";
  if (options.mathMode == MathMode::Relaxed) text += "__METAL_RELAXED_MATH\n";
  return text.append("#line 1\n").append(source);
}

void* find(void* sharedObject, std::string_view prefix, const std::string& rest = "") {
  return dlsym(sharedObject, (std::string(prefix) + rest).c_str());
}

void readKernelFact(const std::string& kind, std::istream& line, Kernel& kernel, KernelCode& code) {
  if (kind == "requires") {
    line >> code.requiredConstants.emplace_back();
  } else if (kind == "variable") {
    ThreadgroupVariable& variable = code.variables.emplace_back();
    line >> variable.bytes >> variable.alignment;
    uint32_t& total = kernel.staticThreadgroupBytes;
    total += -total % variable.alignment + variable.bytes;
  } else {
    BufferArgument& argument =
        (kind == "buffer" ? kernel.buffers : kernel.threadgroupBuffers).emplace_back();
    line >> argument.index >> argument.bytes >> argument.alignment >> argument.name;
  }
}

std::shared_ptr<Library> load(void* sharedObject, const Source& source) {
  auto library = std::make_shared<Library>();
  auto code = std::make_shared<Code>();
  library->code = code;
  code->source = source;
  connectHostCalls(sharedObject);
  code->initialiser = reinterpret_cast<abi::Entry>(find(sharedObject, abi::initialiserSymbol));

  std::istringstream description(static_cast<char*>(find(sharedObject, abi::descriptionSymbol)));
  for (std::string text; std::getline(description, text);) {
    std::istringstream line(text);
    std::string kind;
    line >> kind;
    if (kind == "constant") {
      FunctionConstant& constant = library->constants.emplace_back();
      line >> constant.index >> constant.bytes >> constant.type >> constant.name;
      void* storage = find(sharedObject, abi::constantPrefix, std::to_string(constant.index));
      if (storage != nullptr) code->constants[constant.index] = storage;
    } else if (kind == "kernel") {
      Kernel& kernel = library->kernels.emplace_back();
      KernelCode kernelCode;
      line >> kernel.maxTotalThreads >> kernelCode.waits >> kernel.name;
      kernelCode.entry =
          reinterpret_cast<abi::Entry>(find(sharedObject, abi::entryPrefix, kernel.name));
      code->kernels[kernel.name] = kernelCode;
    } else {
      Kernel& kernel = library->kernels.back();
      readKernelFact(kind, line, kernel, code->kernels[kernel.name]);
    }
  }
  return library;
}

std::string uncheckedOptionFor(std::span<const ConstantValue> constants) {
  std::ostringstream text;
  text << abi::uncheckedOption << std::setfill('0');
  for (const ConstantValue& constant : constants) {
    text << std::dec << constant.index << ':' << std::hex;
    for (const std::byte each : constant.bytes) text << std::setw(2) << std::to_integer<int>(each);
    text << ',';
  }
  return text.str();
}

// Only unchecked code has the constants built in.
Result<Library> build(const Source& source, std::span<const ConstantValue> constants) {
  const CompiledFile compiled =
      compileToSharedObject(source, isUnchecked() ? uncheckedOptionFor(constants) : "");
  if (compiled.path.empty()) return {.message = compiled.diagnostics};
  void* sharedObject = dlopen(compiled.path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (sharedObject == nullptr) return {.message = dlerror()};
  return {.value = load(sharedObject, source)};
}

}  // namespace

const Kernel* Library::find(std::string_view name) const {
  const auto found = std::ranges::find(kernels, name, &Kernel::name);
  return found == kernels.end() ? nullptr : &*found;
}

Result<Library> compile(std::string_view source, const Options& options) {
  if (options.languageVersion > newestLanguageVersion) {
    return {.message = "the stand-in knows no language version after 3.2"};
  }
  return build({preludeFor(source, options), withOptions(source, options)}, {});
}

Result<Function> specialise(std::shared_ptr<const Library> library, std::string_view kernel,
                            std::span<const ConstantValue> constants) {
  Function function{.library = std::move(library)};
  function.kernel = function.library->find(kernel);
  if (function.kernel == nullptr) return {.message = "no kernel is called " + std::string(kernel)};
  const KernelCode& code = function.library->code->kernels.at(function.kernel->name);
  for (const FunctionConstant& constant : function.library->constants) {
    const auto value = std::ranges::find(constants, constant.index, &ConstantValue::index);
    if (value == constants.end()) {
      if (std::ranges::count(code.requiredConstants, constant.index) == 0) continue;
      return {.message = "function constant " + constant.name + " has no value"};
    }
    if (value->type != constant.type || value->bytes.size() != constant.bytes) {
      return {.message = "function constant " + constant.name + " is of type " + constant.type +
                         ", but its value is of type " + value->type};
    }
    function.constants.push_back(*value);
  }
  if (isUnchecked()) {
    const Result<Library> folded = build(function.library->code->source, function.constants);
    if (!folded.value) return {.message = folded.message};
    function.kernel = folded.value->find(kernel);
    function.library = folded.value;
  }
  return {.value = std::make_shared<Function>(std::move(function))};
}

}  // namespace standin::shader
