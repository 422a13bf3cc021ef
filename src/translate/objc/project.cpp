#include "translate/objc/project.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include "translate/objc/host_code.h"
#include "translate/vendor.h"

namespace smelt::translate::objc {
namespace {

using llvm::formatv;

bool hasMain(const Program& program) {
  return llvm::any_of(program.units, std::mem_fn(&Unit::definesMain));
}

/// The shaders have a target of their own, since SwiftPM imports Foundation into every Objective-C
/// file of a target that has resources, and its names would collide with the program's.
std::string packageOf(const Program& program, const HostCode& code, const std::string& runtime) {
  return formatv(R"(// swift-tools-version: 6.0
import PackageDescription

let package = Package(
    name: "{0}",
    platforms: [.macOS(.v15)],
    products: [.{1}(name: "{0}", targets: ["{0}"])],
    targets: [
        .{2}(
            name: "{0}",
            dependencies: ["SmeltRuntime", "Shaders"],
            path: "Sources/{0}/Host"{3}
        ),
        .target(
            name: "Shaders",
            path: "Sources/{0}",
            exclude: ["Host"],
            resources: [.copy("Shaders")]
        ),
{4}    ],
    cxxLanguageStandard: .gnucxx20
)
)",
                 program.name, hasMain(program) ? "executable" : "library",
                 hasMain(program) ? "executableTarget" : "target", targetSettings(program, code),
                 runtime);
}

std::string cmakeWord(const std::string& text) {
  const auto isPlain = [](char letter) {
    return llvm::isAlnum(letter) || llvm::StringRef("_./+-").contains(letter);
  };
  return llvm::all_of(text, isPlain) ? text : "[=[" + text + "]=]";
}

std::string cmakeListsOf(const Program& program, const HostCode& code, const std::string& folder) {
  std::string files;
  for (const std::string& source : code.sources) files += "\n  " + cmakeWord(Path(folder) / source);
  for (const std::string& object : code.objects) files += "\n  " + cmakeWord(object);
  return formatv(R"cmake(cmake_minimum_required(VERSION 3.25)
set(CMAKE_OSX_DEPLOYMENT_TARGET 15.0 CACHE STRING "The oldest macOS to run on")
set(CMAKE_BUILD_TYPE Release CACHE STRING "Debug or Release")
# Without the language OBJCXX, .mm files go to the C++ compiler, with its flags.
project({0} LANGUAGES C CXX)
# As with nvcc, optimised code keeps its assertions.
string(REPLACE -DNDEBUG "" CMAKE_C_FLAGS_RELEASE "${{CMAKE_C_FLAGS_RELEASE}")
string(REPLACE -DNDEBUG "" CMAKE_CXX_FLAGS_RELEASE "${{CMAKE_CXX_FLAGS_RELEASE}")

if(NOT TARGET SmeltRuntime)
  add_subdirectory(Sources/SmeltRuntime)
endif()

{1}{2})
set_target_properties({0} PROPERTIES LINKER_LANGUAGE CXX)
target_link_libraries({0} PUBLIC SmeltRuntime)
target_compile_options({0} PRIVATE
  "$<$<COMPILE_LANGUAGE:CXX>:{3}>"
  "$<$<COMPILE_LANGUAGE:C>:{4}>")

# The program reads its kernels from beside itself.
add_custom_target(Shaders
  COMMAND ${{CMAKE_COMMAND} -E copy_directory
    ${{PROJECT_SOURCE_DIR}/Sources/{0}/Shaders $<TARGET_FILE_DIR:{0}>/Shaders
  VERBATIM)
add_dependencies({0} Shaders)
)cmake",
                 program.name,
                 hasMain(program) ? "add_executable(" + program.name
                                  : "add_library(" + program.name + " STATIC",
                 files, llvm::join(cxxFlags(program), ";"), llvm::join(cFlags(program), ";"));
}

std::string readmeOf(const Program& program, const HostCode& code) {
  std::string text =
      formatv(R"(## Build

Open `Package.swift` in Xcode, or use either of these:

```sh
{1}
cmake -B build && cmake --build build{2}
```

| Folder | Holds |
|---|---|
| `Sources/{0}/Host` | The host code. Each kernel has become a launcher, and each launch a call of it |
| `Sources/{0}/Shaders` | The kernels |
| `Sources/SmeltRuntime` | The CUDA functions that the host code calls, made of Metal calls. `project/launch.mm` encodes a launch |
)",
              program.name, hasMain(program) ? "swift run -c release" : "swift build -c release",
              hasMain(program) ? " && build/" + program.name : "");
  if (!code.objects.empty()) {
    text +=
        "| `Precompiled` | Files that stay compiled. They fit only the system on which they were "
        "translated; the report says why |\n";
  }
  return text + R"(
To add a kernel, put it in a file of `Shaders` and write a launcher:

```objc
void scale(smelt::Launch launch, float* values, float factor) {
  static const auto kernel = smelt::Kernel("scale.metal", "scale");
  kernel.launch(launch, values, factor);
}
```

For other Metal work, `<smelt/metal.h>` gives the `MTLDevice`, the `MTLBuffer` behind a pointer, and
a command buffer in a stream's order.
)";
}

}  // namespace

void writeProject(const Program& program, Project& project) {
  const std::string folder = "Sources/" + program.name + "/Host";
  const HostCode code = adaptHostCode(program, {.folder = folder});
  project.files.insert(code.files.begin(), code.files.end());
  llvm::append_range(project.findings, code.findings);
  project.files["Sources/" + program.name + "/Shaders.swift"] =
      "// SwiftPM makes a bundle of resources only for a target that has a source file.\n";
  const std::string runtime = vendorRuntime(program, project);
  project.files["Package.swift"] = packageOf(program, code, runtime);
  project.files["CMakeLists.txt"] = cmakeListsOf(program, code, folder);
  project.readme = readmeOf(program, code);
}

}  // namespace smelt::translate::objc
