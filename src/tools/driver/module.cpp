#include "tools/driver/module.h"

#include <dlfcn.h>

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Program.h>

#include "compiler/frontend/device_module.h"
#include "compiler/frontend/device_units.h"
#include "compiler/large_stack.h"
#include "image/module_file.h"
#include "tools/driver/cache.h"
#include "tools/driver/failure.h"
#include "tools/driver/host.h"
#include "tools/driver/translation.h"

namespace smelt::driver {
namespace {

/// The runtime has no linker of its own, so it gets the CPU's code as a shared library.
std::string linkLibrary(const std::string& object, const CompileJob& job, const Options& options) {
  ScratchFolder scratch;
  const Path input = scratch.newFile("kernels.o");
  const Path output = scratch.newFile("kernels");
  writeFile(input, object);
  Words command = {job.clang, "-Qunused-arguments", "-shared", input, "-lm", "-o", output};
  if (targetsApple(options)) command.insert(command.end(), {"-install_name", "kernels"});
  llvm::append_range(command, options.hostFlags);
  // Not runTool: this may be a user's process, with threads that a fork would not bring along.
  if (llvm::sys::ExecuteAndWait(job.clang, llvm::to_vector_of<llvm::StringRef>(command)) != 0)
    throw Failure("cannot link the kernels' CPU code with " + job.clang);
  return readFile(output);
}

/// The snippet's files lie in front of the working folder's.
CompileJob jobFor(const Snippet& snippet, const Options& options, const Toolkit& toolkit) {
  CompileJob job = makeJob(snippet.name, Language::Cuda, options, toolkit);
  const auto memory = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  const auto both = llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(job.files);
  both->pushOverlay(memory);
  const auto add = [&](const std::string& name, const std::string& text) {
    memory->addFile(name, 0, llvm::MemoryBuffer::getMemBufferCopy(text, name));
  };
  std::string text = snippet.text + namingCode(snippet.expressions);
  if (snippet.isDeviceByDefault)
    text = "#pragma clang force_cuda_host_device begin\n#line 1\n" + text;
  add(snippet.name, text);
  const std::string headerFolder = "/given-headers/";
  for (const auto& [name, header] : snippet.headers) add(headerFolder + name, header);
  job.flags.insert(job.flags.begin(), "-I" + headerFolder);
  job.files = both;
  return job;
}

Words requestFor(const Snippet& snippet, const Options& options) {
  Words request = {snippet.name, snippet.text, namingCode(snippet.expressions),
                   snippet.isDeviceByDefault ? "device" : "", std::to_string(options.words.size())};
  llvm::append_range(request, options.words);
  for (const auto& [name, text] : snippet.headers) request.insert(request.end(), {name, text});
  return request;
}

std::string moduleText(const DeviceModule& compiled, const CompileJob& job,
                       const Options& options) {
  image::ModuleFile file = {.symbols = compiled.symbols, .unit = compiled.unit};
  if (compiled.image) {
    const std::vector<std::byte> image = image::encode(*compiled.image);
    file.image.assign(reinterpret_cast<const char*>(image.data()), image.size());
    file.cpuLibrary = linkLibrary(compiled.cpuObject, job, options);
  }
  return image::printModule(file);
}

/// `build` also lists the files that it reads.
BuiltSnippet cached(const char* kind, const Words& request, const Toolkit& toolkit,
                    llvm::function_ref<BuiltSnippet(Words& filesRead)> build) {
  BuiltSnippet built;
  Words files;
  const auto run = [&] { built = onLargeStack([&] { return build(files); }); };
  try {
    const CacheEntry entry(kind, request, toolkit);
    const Path module = entry.folder() / "module";
    const Path log = entry.folder() / "log";
    const Path interface = entry.folder() / "interface";
    if (entry.isCurrent() && exists(module))
      return {readFile(module), readFile(log), readFile(interface)};
    entry.rebuild([&] {
      run();
      writeFile(log, built.log);
      writeFile(interface, built.interface);
      if (built.module) writeFile(module, *built.module);
      return files;
    });
  } catch (const std::runtime_error&) {
    // A program must run even where nothing can be kept. A failure of the build itself recurs.
    if (!built.module) run();
  }
  return built;
}

}  // namespace

std::optional<Dependencies> buildModule(const CompileJob& job, const Options& options,
                                        llvm::raw_ostream& module, llvm::raw_ostream& messages) {
  std::optional<DeviceModule> compiled = compileModule(job, messages);
  if (!compiled) return std::nullopt;
  module << moduleText(*compiled, job, options);
  return std::move(compiled->dependencies);
}

Toolkit toolkitOfLibrary() {
  Dl_info library{};
  dladdr(reinterpret_cast<const void*>(&linkLibrary), &library);
  return toolkitAround(std::filesystem::weakly_canonical(library.dli_fname));
}

Options parseSnippetFlags(const Words& flags) {
  Options options = parseCommandLine(flags);
  if (!options.inputs.empty()) throw Failure("'" + options.inputs.front().text + "' is no option");
  return options;
}

BuiltSnippet buildSnippet(const Snippet& snippet, const Toolkit& toolkit) {
  const Options options = parseSnippetFlags(snippet.flags);
  return cached("modules-2", requestFor(snippet, options), toolkit, [&](Words& filesRead) {
    const Options complete = withHostFlags(options, toolkit);
    const CompileJob job = jobFor(snippet, complete, toolkit);
    std::string messages;
    llvm::raw_string_ostream log(messages);
    const std::optional<DeviceModule> compiled = compileModule(job, log);
    if (!compiled) return BuiltSnippet{.log = messages};
    llvm::append_range(filesRead, llvm::make_first_range(compiled->dependencies));
    return BuiltSnippet{moduleText(*compiled, job, complete), messages, compiled->interface};
  });
}

BuiltSnippet linkUnits(const DeviceUnits& units, const Words& flags, const Toolkit& toolkit) {
  Words request = flags;
  llvm::append_range(request, units.bitcode());
  return cached("links-1", request, toolkit, [&](Words&) {
    const Options options = withHostFlags(parseSnippetFlags(flags), toolkit);
    const CompileJob job = makeJob("link", Language::Cuda, options, toolkit);
    std::string messages;
    llvm::raw_string_ostream log(messages);
    const std::optional<DeviceModule> linked = linkModule(job, units, log);
    if (!linked) return BuiltSnippet{.log = messages};
    return BuiltSnippet{moduleText(*linked, job, options), messages, {}};
  });
}

}  // namespace smelt::driver
