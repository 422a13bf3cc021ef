#include "translate/vendor.h"

#include <set>

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Regex.h>

#include "tools/driver/failure.h"
#include "tools/driver/files.h"
#include "translate/openmp.h"
#include "translate/survey.h"

namespace smelt::translate {
namespace {

/// Sources of the runtime that a program needs only if it calls a function of theirs.
struct Part {
  const char* sources;  ///< A pattern.
  const char* macro;    ///< Selects what stands in for them, in runtime/absent.cpp.
};

/// A part may need those after it.
constexpr Part optionalParts[] = {
    {"^runtime/api/driver/", nullptr},
    {"^runtime/api/external", nullptr},
    {"^runtime/(api|core)/opengl", nullptr},
    {"^runtime/(api/(array|texture_)|core/textures/[^l])", "SMELT_WITHOUT_TEXTURES"},
    {"^runtime/(api/(capture|graph|pools)|core/(pool|graphs/[^w]))",
     "SMELT_WITHOUT_GRAPHS_AND_POOLS"},
    {"^runtime/(api/managed|core/advice)\\.", nullptr},
    {"^runtime/api/host_access", nullptr},
    {"^runtime/api/nvml", nullptr},
    {"^runtime/api/nvtx", nullptr},
    {"^runtime/api/unsupported", nullptr},
};

bool isSource(const std::string& path) { return path.ends_with(".cpp") || path.ends_with(".mm"); }

/// Adds each name that an opening parenthesis follows.
void addCalledNames(llvm::StringRef text, std::set<std::string>& names) {
  for (const llvm::StringRef piece : llvm::split(text, '(')) {
    size_t start = piece.size();
    while (start > 0 && (llvm::isAlnum(piece[start - 1]) || piece[start - 1] == '_')) --start;
    names.emplace(piece.substr(start));
  }
}

bool definesAny(const std::string& path, llvm::StringRef text, const std::set<std::string>& names) {
  static const llvm::Regex definition("^[A-Za-z][^(]* ((cu|nvml|nvtx)[A-Za-z0-9_]*)\\(");
  llvm::SmallVector<llvm::StringRef> parts;
  return path.starts_with("runtime/api/") &&
         llvm::any_of(llvm::split(text, '\n'), [&](llvm::StringRef line) {
           return definition.match(line, &parts) && names.contains(parts[1].str());
         });
}

/// What the text includes in host code. Some are the system's.
std::vector<std::string> includesOf(llvm::StringRef text) {
  static const llvm::Regex include(R"(^ *(# *(include|import)|header) *[<"]([^>"]*))");
  static const llvm::Regex forDevice(R"(^#(ifdef __CUDA__|if .*&& defined\(__CUDA__\))$)");
  std::vector<std::string> names;
  int deviceDepth = 0;
  for (const llvm::StringRef line : llvm::split(text, '\n')) {
    llvm::SmallVector<llvm::StringRef> parts;
    if (deviceDepth > 0) {
      if (line.starts_with("#if")) ++deviceDepth;
      if (line.starts_with("#endif") || (deviceDepth == 1 && line == "#else")) --deviceDepth;
    } else if (line.starts_with("#if")) {
      deviceDepth = forDevice.match(line) ? 1 : 0;
    } else if ((line.contains('#') || line.contains("header")) && include.match(line, &parts)) {
      names.emplace_back(parts.back());
    }
  }
  return names;
}

Files filesUnder(const Path& folder) {
  if (!std::filesystem::is_directory(folder)) {
    throw driver::Failure("this copy of Smelt lacks '" + folder.string() + "'");
  }
  Files files;
  constexpr auto followingLinks = std::filesystem::directory_options::follow_directory_symlink;
  for (std::filesystem::recursive_directory_iterator entry(folder, followingLinks), end;
       entry != end; ++entry) {
    const std::string name = entry->path().filename();
    // CCCL is not copied, nor are our headers that amend it.
    if (name == "cccl") entry.disable_recursion_pending();
    if (!entry->is_regular_file() || name.starts_with('.')) continue;
    files[entry->path().lexically_relative(folder)] = driver::readFile(*entry);
  }
  return files;
}

class Vendor {
 public:
  Vendor(const Program& program, const Files& project) : program_(program), project_(project) {
    std::set<std::string> folders = {"image", "runtime"};
    for (const std::string& library : librariesOf(program)) {
      folders.insert({"libs/common", "libs/" + library});
      if (library != "curand") folders.insert("libs/mps");
    }
    for (const std::string& folder : folders) {
      offer(readToolkitSources(program, folder), folder);
    }
    offer(filesUnder(program.toolkit / "include"), "include");
    for (auto& [path, text] : readToolkitSources(program, "translate/support")) {
      const bool isLoose = isSource(path) && !Path(path).has_parent_path();
      offered_[isLoose ? "project/" + path : path] = std::move(text);
    }
  }

  Files choose() && {
    leaveOutUnusedParts();
    offered_["include/module.modulemap"] = moduleMap();
    take("include/module.modulemap");
    take("CMakeLists.txt");
    for (const auto& [path, text] : offered_) {
      if (isSource(path)) take(path);
    }
    for (const auto& [path, text] : project_) {
      if (!llvm::StringRef(path).contains("/Shaders/")) takeIncludes("include", text);
    }
    taken_["LICENSE"] = driver::readFile(program_.toolkit / "share/smelt/LICENSE");
    return std::move(taken_);
  }

 private:
  void offer(const Files& files, const Path& folder) {
    for (const auto& [path, text] : files) offered_[folder / path] = text;
  }

  void leaveOut(const llvm::Regex& pattern) {
    std::erase_if(offered_,
                  [&](auto& file) { return isSource(file.first) && pattern.match(file.first); });
  }

  void noteCallsIn(const llvm::Regex& pattern, std::set<std::string>& called) const {
    for (const auto& [path, text] : offered_) {
      if (pattern.match(path)) addCalledNames(text, called);
    }
  }

  void leaveOutUnusedParts() {
    std::set<std::string> called = importedFunctions(program_);
    if (llvm::none_of(called, isOpenMpFunction)) leaveOut(llvm::Regex("^openmp/"));
    for (const auto& [path, text] : project_) addCalledNames(text, called);
    leaveOut(llvm::Regex("^runtime/checker/"));
    leaveOut(llvm::Regex("^runtime/backend/(cpu/|vulkan/|metal/absent)|^libs/mps/absent"));
    noteCallsIn(llvm::Regex("^libs/"), called);
    std::string macros = "#define SMELT_WITHOUT_OTHER_BACKENDS\n";
    for (const Part& part : optionalParts) {
      const llvm::Regex pattern(part.sources);
      const auto isCalled = [&](const auto& file) {
        return pattern.match(file.first) && definesAny(file.first, file.second, called);
      };
      if (llvm::any_of(offered_, isCalled)) {
        noteCallsIn(pattern, called);
        continue;
      }
      leaveOut(pattern);
      if (part.macro != nullptr) macros += llvm::formatv("#define {0}\n", part.macro);
    }
    offered_.at("runtime/absent.cpp").insert(0, macros + "\n");
  }

  /// What Swift may call.
  std::string moduleMap() const {
    std::vector<std::string> headers = {"cuda_runtime_api.h", "smelt/metal.h", "smelt/project.h"};
    for (const std::string& library : librariesOf(program_))
      headers.push_back(library == "cublas" ? "cublas_v2.h" : library + ".h");
    std::string text = "module SmeltRuntime {\n";
    for (const std::string& header : headers) {
      text += llvm::formatv("  header \"{0}\"\n", header);
    }
    return text + "  export *\n}\n";
  }

  void take(const std::string& path) {
    if (taken_.emplace(path, offered_.at(path)).second) {
      takeIncludes(Path(path).parent_path(), offered_.at(path));
    }
  }

  void takeIncludes(const Path& folder, const std::string& text) {
    for (const std::string& name : includesOf(text)) {
      for (const Path& start : {folder, Path("include"), Path()}) {
        const std::string path = (start / name).lexically_normal();
        if (!offered_.contains(path)) continue;
        take(path);
        break;
      }
    }
  }

  const Program& program_;
  const Files& project_;
  Files offered_;
  Files taken_;
};

}  // namespace

std::string vendorRuntime(const Program& program, Project& project) {
  for (auto& [path, text] : Vendor(program, project.files).choose()) {
    project.files[Path(runtimeFolder) / path] = std::move(text);
  }
  std::vector<std::string> frameworks = {"Foundation", "Metal"};
  if (project.files.contains(Path(runtimeFolder) / "libs/mps/operations.h")) {
    frameworks.insert(frameworks.end(),
                      {"MetalPerformanceShaders", "MetalPerformanceShadersGraph"});
  }
  std::string links;
  for (const std::string& name : frameworks)
    links += llvm::formatv("                .linkedFramework(\"{0}\"),\n", name);
  return llvm::formatv(R"(        .target(
            name: "SmeltRuntime",
            exclude: ["CMakeLists.txt", "LICENSE"],
            cxxSettings: [
                .headerSearchPath("."),
                .unsafeFlags(["-fno-objc-arc", "-fno-modules"]),
            ],
            linkerSettings: [
{0}            ]
        ),
)",
                       links);
}

Files readToolkitSources(const Program& program, const Path& folder) {
  return filesUnder(program.toolkit / "share/smelt/src" / folder);
}

}  // namespace smelt::translate
