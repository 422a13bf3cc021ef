#include "translate/swift/package.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include "translate/swift/bridge.h"
#include "translate/swift/host/host.h"
#include "translate/swift/launchers.h"
#include "translate/vendor.h"

namespace smelt::translate::swift {
namespace {

using llvm::formatv;

/// The program's host code, in both languages.
struct Translation {
  HostCode swift;
  objc::HostCode cxx;
  /// If calls cross: CxxBridge.h, and the Swift that C++ calls.
  std::optional<std::string> bridgeHeader;
  std::string entries;
};

std::string cxxTargetOf(const Program& program) { return program.name + "Cxx"; }

std::string list(const std::vector<std::string>& names) {
  return "[" + llvm::join(llvm::map_range(names, quoted), ", ") + "]";
}

/// An entry of Package.swift. `settings` are further arguments, each after a comma.
std::string target(const std::string& name, bool isExecutable,
                   const std::vector<std::string>& dependencies, const std::string& settings) {
  return formatv(R"(        .{0}(
            name: {1},
            dependencies: {2}{3}
        ),
)",
                 isExecutable ? "executableTarget" : "target", quoted(name), list(dependencies),
                 settings);
}

/// Adapting a unit may show that it must stay precompiled, and then none of it can be Swift. So
/// the program is translated again until no more such units turn up.
Translation translateHostCode(const Program& program, const Files& support) {
  std::set<std::string> precompiled;
  for (const Unit& unit : program.units) {
    if (!unit.whyPrecompiled.empty()) precompiled.insert(unit.path);
  }
  while (true) {
    Bridge bridge(program, precompiled);
    Translation result{.swift = translateHost(program, deviceCodeOf(program), bridge)};
    objc::HostRequest request = bridge.request();
    request.folder = "Sources/" + cxxTargetOf(program);
    for (const Unit& unit : program.units) {
      if (!result.swift.cxxUnits.contains(&unit.source->host().context()) &&
          !request.endings.contains(unit.path) && !precompiled.contains(unit.path)) {
        request.unitsLeftOut.insert(unit.path);
      }
    }
    if (request.unitsLeftOut.size() == program.units.size()) return result;

    if (bridge.isUsed()) {
      result.bridgeHeader = bridge.header();
      result.entries = bridge.entries();
      request.headers = {{"CxxBridge.h", bridge.header()},
                         {"crossing.h", support.at("CxxBridge/include/crossing.h")}};
    }
    result.cxx = objc::adaptHostCode(program, request);
    if (std::ranges::includes(precompiled, result.cxx.precompiledUnits)) return result;
    precompiled.insert(result.cxx.precompiledUnits.begin(), result.cxx.precompiledUnits.end());
  }
}

class Writer {
 public:
  Writer(const Program& program, Project& project)
      : program_(program),
        project_(project),
        support_(readToolkitSources(program, "translate/swift/support")),
        host_(translateHostCode(program, support_)),
        module_("Sources/" + program.name + "/"),
        hasCxx_(!host_.cxx.sources.empty() || !host_.cxx.objects.empty()),
        hasCxxMain_(!host_.swift.hasMain &&
                    std::ranges::any_of(program.units, &Unit::definesMain)) {}

  void write() {
    writeHostCode();
    addSupportTarget("MetalCompute", {"SmeltRuntime"});
    if (host_.bridgeHeader) writeBridge();
    const std::string runtime = vendorRuntime(program_, project_);
    routeMpsThroughSwift();
    project_.files["Package.swift"] = manifest(runtime);
    project_.readme = readme();
  }

 private:
  void writeHostCode() {
    for (const auto& [path, text] : host_.swift.files) project_.files[module_ + path] = text;
    project_.files[module_ + "Kernels+Launchers.swift"] = printLaunchers(program_, host_.swift);
    project_.files.insert(host_.cxx.files.begin(), host_.cxx.files.end());
    llvm::append_range(project_.findings, host_.swift.findings);
    llvm::append_range(project_.findings, host_.cxx.findings);
  }

  void addSupportTarget(const std::string& name, const std::vector<std::string>& dependencies) {
    for (const auto& [path, text] : support_) {
      if (path.starts_with(name + "/")) project_.files["Sources/" + path] = text;
    }
    supportTargets_ += target(name, /*isExecutable=*/false, dependencies, "");
    dependencies_.push_back(name);
  }

  void writeBridge() {
    addSupportTarget("CxxBridge", {});
    project_.files["Sources/CxxBridge/include/CxxBridge.h"] = *host_.bridgeHeader;
    project_.files[module_ + "Cxx+Crossing.swift"] = support_.at("Cxx+Crossing.swift");
    if (host_.entries.empty()) return;
    project_.files[module_ + "Cxx+Entries.swift"] =
        "// What C++ calls in place of functions that are now Swift.\nimport MetalCompute\n" +
        host_.entries;
  }

  /// The libraries' Objective-C for MPSGraph gives way to Swift with the same interface.
  void routeMpsThroughSwift() {
    const std::string folder = std::string(runtimeFolder) + "/libs/mps/";
    if (project_.files.erase(folder + "encoding.mm") == 0) return;
    project_.files["Sources/MPSRouteInterface/encoding.h"] =
        project_.files.at(folder + "encoding.h");
    project_.files["Sources/MPSRouteInterface/module.modulemap"] =
        "module MPSRouteInterface {\n  header \"encoding.h\"\n}\n";
    addSupportTarget("MPSRoute", {"MetalCompute", "MPSRouteInterface"});
    supportTargets_ += "        .systemLibrary(name: \"MPSRouteInterface\"),\n";
  }

  /// The target with the entry point depends on the other. Calls go both ways through CxxBridge.
  std::string programTargets() const {
    std::vector<std::string> ofSwift = dependencies_;
    std::vector<std::string> ofCxx = {"SmeltRuntime"};
    if (host_.bridgeHeader) ofCxx.emplace_back("CxxBridge");
    if (hasCxxMain_) ofCxx.push_back(program_.name);
    if (hasCxx_ && !hasCxxMain_) ofSwift.push_back(cxxTargetOf(program_));

    std::string text = target(program_.name, host_.swift.hasMain, ofSwift,
                              ",\n            resources: [.copy(\"Shaders\")]");
    if (!hasCxx_) return text;
    return text + target(cxxTargetOf(program_), hasCxxMain_, ofCxx,
                         objc::targetSettings(program_, host_.cxx));
  }

  std::string manifest(const std::string& runtimeTarget) const {
    std::vector<std::string> products = {hasCxxMain_ ? cxxTargetOf(program_) : program_.name};
    if (!hasMain()) products.emplace_back("MetalCompute");  // Launchers take its types.
    return formatv(R"(// swift-tools-version: 6.0
import PackageDescription

let package = Package(
    name: "{0}",
    platforms: [.macOS(.v15)],
    products: [.{1}(name: "{0}", targets: {2})],
    targets: [
{3}{4}{5}    ],
    swiftLanguageModes: [.v5],
    cxxLanguageStandard: .gnucxx20
)
)",
                   program_.name, hasMain() ? "executable" : "library", list(products),
                   programTargets(), supportTargets_, runtimeTarget);
  }

  std::string readme() const {
    std::string text =
        formatv(R"(## Build

It needs Swift 6. Open `Package.swift` in Xcode, or run:

```sh
{0}
```

## What is where

| Under `Sources/` | Holds |
|---|---|
| `{1}/` | The host code in Swift, and the launchers in `Kernels+Launchers.swift` |
| `{1}/Shaders/` | The kernels, which Metal compiles when each is first launched |
)",
                hasMain() ? "swift run -c release " + program_.name : "swift build -c release",
                program_.name);
    if (hasCxx_)
      text += "| `" + cxxTargetOf(program_) + "/` | What stays C++; the report says why |\n";
    if (host_.bridgeHeader) text += "| `CxxBridge/` | The calls between Swift and C++ |\n";
    if (llvm::is_contained(dependencies_, "MPSRoute")) {
      text +=
          "| `MPSRoute/` | The MPSGraph code that runs the calls of cuBLAS, cuDNN and cuFFT |\n";
    }
    return text + R"(| `MetalCompute/` | Memory, streams, events and dispatch, for Swift |
| `SmeltRuntime/` | The C++ beneath that. It has graphs, pools and textures only if the program uses them |

## Add Metal code of your own

To add a kernel, put it in a file of `Shaders/` and copy a launcher. For any other work, `GPU.device`
is the `MTLDevice`, `GPU.buffer(at:)` gives the `MTLBuffer` and offset behind a pointer, and
`GPUStream.encode` gives a command buffer in a stream's order.
)";
  }

  bool hasMain() const { return host_.swift.hasMain || hasCxxMain_; }

  const Program& program_;
  Project& project_;
  Files support_;
  Translation host_;
  std::string module_;
  bool hasCxx_;
  bool hasCxxMain_;
  std::string supportTargets_;
  std::vector<std::string> dependencies_;  ///< Of the program's Swift.
};

}  // namespace

void writePackage(const Program& program, Project& project) { Writer(program, project).write(); }

}  // namespace smelt::translate::swift
