#include "translate/translate.h"

#include <set>

#include <clang/Basic/SourceLocation.h>

#include "compiler/large_stack.h"
#include "tools/driver/failure.h"
#include "translate/inputs.h"
#include "translate/load.h"
#include "translate/metal/kernels.h"
#include "translate/objc/host_code.h"
#include "translate/objc/project.h"
#include "translate/output.h"
#include "translate/report.h"
#include "translate/source_files.h"
#include "translate/survey.h"
#include "translate/swift/package.h"
#include "translate/vendor.h"

namespace smelt::translate {
namespace {

using Kind = Finding::Kind;

std::vector<Kernel*> kernelsOf(Program& program) {
  std::vector<Kernel*> kernels;
  for (Unit& unit : program.units)
    llvm::append_range(kernels, llvm::make_pointer_range(unit.kernels));
  return kernels;
}

/// Launchers give a readable kernel the GPU's address for each pointer among its arguments, but
/// cannot reach the pointers that it finds in memory.
bool demotePointerFollowers(Program& program) {
  if (!sharesMemoryWithHost(program)) return false;
  bool demoted = false;
  for (Kernel* kernel : kernelsOf(program)) {
    if (!kernel->readable || !kernel->readable->followsPointers) continue;
    kernel->whyCompiled = "it follows pointers, which may lead to managed or pinned memory";
    demoted = true;
  }
  return demoted;
}

Files printReadableKernels(Program& program, Findings& findings) {
  markKernelsForCompiler(program);
  Findings found;
  Files files = metal::printKernels(program, found);
  if (demotePointerFollowers(program)) {
    for (Kernel* kernel : kernelsOf(program)) kernel->readable.reset();
    found.clear();
    files = metal::printKernels(program, found);
  }
  llvm::append_range(findings, found);
  return files;
}

void addImage(Files& files, const std::string& name, const image::Image& image) {
  const std::vector<std::byte> bytes = image::encode(image);
  files["Compiled/" + name + ".image"].assign(reinterpret_cast<const char*>(bytes.data()),
                                              bytes.size());
}

/// In these images, a form holds the path of its text.
void addCompiledKernels(const Program& program, Files& files) {
  std::map<const Module*, image::Image> images;
  for (const Unit& unit : program.units) {
    for (const Kernel& kernel : unit.kernels) {
      if (!kernel.keepsCompiledForm()) continue;
      std::vector<image::Kernel>& kernels = images[unit.module.get()].kernels;
      if (llvm::any_of(kernels, [&](auto& other) { return other.name == kernel.symbol; })) continue;
      for (image::Code& form : kernels.emplace_back(*kernel.compiled).forms) {
        const std::string path = "Compiled/" + unit.module->name + "/" + kernel.identifier +
                                 (form.sharedInWorkspace ? ".large.metal" : ".metal");
        files[path].assign(reinterpret_cast<const char*>(form.bytes.data()), form.bytes.size());
        const auto name = std::as_bytes(std::span(path));
        form.bytes.assign(name.begin(), name.end());
      }
    }
    if (unit.module && !unit.module->image.globals.symbols.empty()) images[unit.module.get()];
  }
  for (auto& [module, image] : images) {
    image.globals = module->image.globals;
    addImage(files, module->name, image);
    if (module->managed.symbols.empty()) continue;
    addImage(files, module->name + ".managed", {.globals = module->managed});
  }
}

/// Chooses each kernel's route, and returns the folder of shaders.
Files makeShaders(Program& program, Findings& findings) {
  Files files = printReadableKernels(program, findings);
  addCompiledKernels(program, files);
  for (const Kernel* kernel : kernelsOf(program)) {
    const std::optional<ReadableKernel>& readable = kernel->readable;
    findings.push_back({kernel->place, readable ? Kind::Mapped : Kind::Emulated,
                        kernel->displayName,
                        readable ? "the kernel " + readable->function + " in " + readable->file
                                 : "from the compiler, because " + kernel->whyCompiled});
  }
  return files;
}

Findings sorted(const Findings& findings) {
  const std::set<Finding> distinct(findings.begin(), findings.end());
  return {distinct.begin(), distinct.end()};
}

void addShaders(Files shaders, const Program& program, Project& project) {
  for (auto& [path, text] : shaders) {
    project.files["Sources/" + program.name + "/Shaders/" + path] = std::move(text);
  }
}

/// A library's kernels are CUDA too, and are translated as a program's are.
void addLibraryKernels(const std::string& library, const driver::Toolkit& toolkit,
                       const Program& user, Project& project) {
  const Path sources = canonicalPath(toolkit.root / "share/smelt/src");
  const Input input = {sources / "libs" / library,
                       {.includePaths = {sources},
                        .exclude = {"*.cpp"},
                        .flags = {"-std=c++20"},
                        .fp64 = user.config.fp64,
                        .readableKernels = false},
                       toolkit};
  Findings findings;
  std::vector<Program> programs = loadPrograms(input, findings, library + "-");
  if (anyIs(findings, Kind::Error)) {
    throw driver::Failure("cannot compile " + library + ":\n" + asText(findings),
                          driver::internalErrorStatus);
  }
  addShaders(makeShaders(programs.front(), findings), user, project);
  objc::HostCode code =
      objc::adaptHostCode(programs.front(), {.folder = runtimeFolder + ("/libraries/" + library)});
  if (!code.objects.empty()) {
    throw driver::Failure("cannot translate " + library + ":\n" + asText(code.findings),
                          driver::internalErrorStatus);
  }
  std::erase_if(code.files, [](const auto& file) { return file.first.ends_with(".modulemap"); });
  project.files.merge(code.files);
}

/// `project.findings` holds what loading found.
void writeProject(Program& program, const Input& input, HostLanguage language, Project& project) {
  addShaders(makeShaders(program, project.findings), program, project);
  for (const std::string& library : librariesOf(program))
    addLibraryKernels(library, input.toolkit, program, project);

  // SwiftPM refuses a resource that does not exist.
  if (project.files.empty()) addShaders({{"README.md", "Kernels go here.\n"}}, program, project);
  reportCalls(program, /*withRuntime=*/true, project.findings);
  (language == HostLanguage::Swift ? swift::writePackage : objc::writeProject)(program, project);
  for (const auto& [name, module] : program.moduleFiles) project.files[name] = module.text;
  project.files["README.md"] = readmeOf(program.name, project.readme);
  project.files["REPORT.md"] = asMarkdown(sorted(project.findings));
  project.files[".gitignore"] = "/.build/\n/.swiftpm/\n/build/\n";
}

/// Those that lie in a file that the program reads.
Findings findingsAbout(const Program& program, const Findings& all) {
  std::set<std::string> paths;
  for (const Unit& unit : program.units) {
    for (const auto& [path, file] : program.filesOf(unit)) paths.insert(path);
  }
  Findings found;
  llvm::copy_if(all, std::back_inserter(found),
                [&](const Finding& finding) { return paths.contains(finding.place.file); });
  return found;
}

}  // namespace

Findings translate(const Input& input, const Output& output) {
  return onLargeStack([&] {
    const Path folder = canonicalPath(output.folder);
    if (folder == rootOf(input) && std::filesystem::is_directory(input.path)) {
      throw driver::Failure("the output must not be the input's own folder");
    }
    Findings loaded;
    std::vector<Program> programs = loadPrograms(input, loaded);
    Findings findings = loaded;
    Files files;
    for (Program& program : programs) {
      Project project = {.findings = program.hasSiblings ? findingsAbout(program, loaded) : loaded};
      writeProject(program, input, output.language, project);
      const std::string prefix = program.hasSiblings ? program.name + "/" : "";
      for (auto& [path, text] : project.files) files[prefix + path] = std::move(text);
      llvm::append_range(findings, project.findings);
    }
    if (!files.empty()) writeFiles(files, folder, output.overwritesEdits);
    return sorted(findings);
  });
}

Findings check(const Input& input) {
  return onLargeStack([&] {
    Findings findings;
    for (Program& program : loadPrograms(input, findings)) {
      Findings routes;
      makeShaders(program, routes);
      llvm::copy_if(routes, std::back_inserter(findings),
                    [](const Finding& finding) { return finding.kind != Kind::Mapped; });
      reportCalls(program, /*withRuntime=*/false, findings);
    }
    return sorted(findings);
  });
}

Files translateKernels(const Input& input, Findings& findings) {
  return onLargeStack([&] {
    Files all;
    for (Program& program : loadPrograms(input, findings)) {
      for (auto& [path, text] : makeShaders(program, findings)) {
        if (path.ends_with(".image")) continue;
        all[(program.hasSiblings ? program.name + "/" : "") + path] = std::move(text);
      }
    }
    findings = sorted(findings);
    return all;
  });
}

}  // namespace smelt::translate
