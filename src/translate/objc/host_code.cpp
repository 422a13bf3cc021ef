#include "translate/objc/host_code.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Regex.h>

#include "compiler/frontend/device_units.h"
#include "tools/driver/failure.h"
#include "tools/driver/files.h"
#include "translate/objc/adapter.h"
#include "translate/openmp.h"

namespace smelt::translate::objc {
namespace {

using llvm::formatv;
using llvm::StringRef;
using Words = std::vector<std::string>;
using Reasons = std::map<std::string, std::string>;  ///< By unit.

/// Nothing if two edits disagree, as when a macro's uses need different text.
std::optional<std::string> applyEdits(const std::string& text, const std::set<Edit>& edits) {
  std::vector<Edit> ordered(edits.begin(), edits.end());
  std::ranges::sort(ordered, {}, [](const Edit& edit) {
    return std::tuple(edit.begin, edit.end != edit.begin, ~edit.end, edit.text);
  });
  std::string result;
  Edit last;
  for (const Edit& edit : ordered) {
    if (edit.begin < last.end) {
      if (edit.end > last.end || (edit.begin == last.begin && edit.end == last.end)) return {};
      continue;
    }
    result += text.substr(last.end, edit.begin - last.end) + edit.text;
    last = edit;
  }
  return result + text.substr(last.end);
}

/// The error without its place, which is in text that will not be written.
std::string firstError(StringRef messages) {
  return messages.split("error: ").second.split('\n').first.str();
}

/// Whether one launches the other's kernels, or they share device code in any other way. A launcher
/// and a compiled stub cannot stand in for each other.
bool areEntangled(const Unit& one, const Unit& other) {
  const auto needs = [](const Unit& user, const Unit& owner) {
    return llvm::any_of(owner.source->symbols(), [&](const ParsedSource::Symbol& symbol) {
      const auto* value = user.source->host().module().getNamedValue(symbol.names.hostSymbol);
      return value != nullptr && value->isDeclaration();
    });
  };
  return (one.module && one.module == other.module) || needs(one, other) || needs(other, one);
}

class HostWriter {
 public:
  HostWriter(const Program& program, const HostRequest& request)
      : program_(program), request_(request), paths_(newPathsOf(program)) {}

  HostCode write() {
    Reasons failures;
    for (const Unit* unit : unitsToAdapt()) {
      if (!unit->whyPrecompiled.empty()) failures[unit->path] = unit->whyPrecompiled;
    }
    Attempt best;
    do {
      keepPrecompiled(failures);
      best = attempt(LaunchStyle::Argument);
      if (best.failures.empty()) break;
      Attempt other = attempt(LaunchStyle::Configured);
      if (other.failures.size() <= best.failures.size()) best = std::move(other);
      failures = best.failures;
    } while (!failures.empty());

    for (const auto& [path, text] : best.texts)
      code_.files[request_.folder + "/" + paths_.at(path)] = text;
    for (const Unit* unit : unitsToAdapt()) {
      code_.sources.push_back(paths_.at(unit->path));
      code_.findings.push_back({{unit->path, 1},
                                Finding::Kind::Mapped,
                                unit->path,
                                "host code in " + request_.folder + "/" + code_.sources.back()});
    }
    writeObjects();
    completeTarget();
    return std::move(code_);
  }

 private:
  struct Attempt {
    Files texts;  ///< By their paths as in a Place.
    Reasons failures;
  };

  std::vector<const Unit*> unitsToAdapt() const {
    std::vector<const Unit*> units;
    for (const Unit& unit : program_.units) {
      if (!request_.unitsLeftOut.contains(unit.path) && !precompiled_.contains(unit.path))
        units.push_back(&unit);
    }
    return units;
  }

  void keepPrecompiled(const Reasons& reasons) {
    precompiled_.insert(reasons.begin(), reasons.end());
    Reasons more;
    for (const Unit& unit : program_.units) {
      if (!reasons.contains(unit.path)) continue;
      for (const Unit& other : program_.units) {
        if (precompiled_.contains(other.path) || !areEntangled(unit, other)) continue;
        more[other.path] = "it shares kernels or device variables with " + unit.path;
      }
    }
    if (!more.empty()) keepPrecompiled(more);
  }

  Edits allEdits(const std::map<std::string, Adaptation>& adaptations) const {
    std::set<std::string> named;
    for (const auto& [unit, adaptation] : adaptations) {
      named.insert(adaptation.namedDeviceFunctions.begin(), adaptation.namedDeviceFunctions.end());
    }
    Edits all = request_.edits;
    const auto add = [&](const Edits& edits) {
      for (const auto& [path, some] : edits) all[path].insert(some.begin(), some.end());
    };
    for (const auto& [unit, adaptation] : adaptations) {
      add(adaptation.edits);
      for (const auto& [name, removal] : adaptation.removals) {
        if (!named.contains(name)) add(removal);
      }
    }
    return all;
  }

  Attempt attempt(LaunchStyle style) {
    const std::map<std::string, Adaptation> adaptations = adapt(program_, unitsToAdapt(), style);
    Edits edits = allEdits(adaptations);
    Attempt result;
    for (const auto& [unit, adaptation] : adaptations) {
      for (const auto& [path, text] : adaptation.files) {
        const std::optional<std::string> edited = applyEdits(text, edits[path]);
        if (!edited)
          result.failures[unit] =
              "the uses of a macro or template in " + path + " need different text";
        result.texts.emplace(path, edited.value_or(""));
      }
      std::string& text = result.texts.at(unit);
      if (!text.ends_with('\n')) text += '\n';
      if (request_.endings.contains(unit)) text += request_.endings.at(unit);
      text += adaptation.ending;
      if (!adaptation.problem.empty()) result.failures[unit] = adaptation.problem;
    }
    for (const Unit* unit : unitsToAdapt()) {
      if (result.failures.contains(unit->path)) continue;
      const std::string error = errorIn(*unit, adaptations.at(unit->path).files, result.texts);
      if (!error.empty())
        result.failures[unit->path] = "its host code is not plain C++ (" + error + ")";
    }
    return result;
  }

  /// Parses the unit as the project's build will.
  std::string errorIn(const Unit& unit, const Files& originals, const Files& texts) {
    Files files;
    for (const auto& [path, text] : originals) files[paths_.at(path)] = texts.at(path);
    const bool isChanged =
        llvm::any_of(originals, [&](auto& file) { return texts.at(file.first) != file.second; });
    const auto [known, isNew] = errors_.try_emplace(files);
    if (!isChanged || !isNew) return known->second;

    const std::string folder = "/translated project/";
    const auto memory = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
    files.insert(request_.headers.begin(), request_.headers.end());
    for (const auto& [path, text] : files)
      memory->addFile(folder + path, 0, llvm::MemoryBuffer::getMemBuffer(text));
    const auto disk =
        llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(llvm::vfs::getRealFileSystem());
    disk->pushOverlay(memory);

    const CompileJob& job = unit.source->job();
    Words words = {job.clang, "-w", "-I" + job.includeFolder,
                   "-I" + (program_.toolkit / "share/smelt/src/translate/support/include").string(),
                   "-idirafter" + folder};
    llvm::copy_if(job.flags, std::back_inserter(words), [](StringRef flag) {
      return flag.starts_with("-isysroot") || flag == "-fno-cxx-modules";
    });
    const bool isC = job.language == Language::C;
    llvm::append_range(words, isC ? cFlags(program_) : cxxFlags(program_));
    if (isC) words.emplace_back("-xc");
    words.push_back(folder + paths_.at(unit.path));
    ClangPass pass(words, disk);
    if (pass.checkSyntax()) return "";
    std::string messages;
    llvm::raw_string_ostream stream(messages);
    std::set<std::string> shown;
    pass.flushDiagnostics(stream, shown);
    return known->second = firstError(messages);
  }

  void addObject(const std::string& name,
                 llvm::function_ref<bool(llvm::raw_pwrite_stream&, llvm::raw_ostream&)> make) {
    llvm::SmallString<0> bytes;
    llvm::raw_svector_ostream object(bytes);
    std::string messages;
    llvm::raw_string_ostream stream(messages);
    if (!make(object, stream)) throw driver::Failure("cannot compile " + name + ":\n" + messages);
    if (bytes.empty()) return;
    code_.objects.push_back("Precompiled/" + name + ".o");
    code_.files[code_.objects.back()] = bytes.str();
  }

  void writeObjects() {
    DeviceUnits relocatable;
    driver::ScratchFolder scratch;
    for (const Unit& unit : program_.units) {
      if (!precompiled_.contains(unit.path)) continue;
      CompileJob job = unit.source->job();
      job.flags.insert(job.flags.end(), {"-O2", "-g0", "-fPIC"});
      job.device.options.metalOnly = true;
      addObject(unit.path, [&](auto& object, auto& messages) {
        return compile(job, object, messages).has_value();
      });
      const Path copy = scratch.newFile("unit.o");
      driver::writeFile(copy, code_.files.at(code_.objects.back()));
      relocatable.read(copy);
      code_.precompiledUnits.insert(unit.path);
      code_.findings.push_back(
          {{unit.path, 1},
           Finding::Kind::Emulated,
           unit.path,
           formatv("stays precompiled with all its kernels, because {0}. {1} is for {2}",
                   precompiled_.at(unit.path), code_.objects.back(),
                   unit.source->host().module().getTargetTriple().str())});
    }
    if (relocatable.empty()) return;
    CompileJob job = program_.units.front().source->job();
    job.source = scratch.newFile("link.c");
    job.language = Language::C;
    std::erase_if(job.flags, [](StringRef flag) { return !flag.starts_with("-isysroot"); });
    job.flags.emplace_back("-fPIC");
    addObject("device-link", [&](auto& object, auto& messages) {
      return linkDeviceUnits(job, relocatable, object, messages);
    });
  }

  /// SwiftPM wants a source in every target, and would take a folder of the user's named "include"
  /// for a module of C headers.
  void completeTarget() {
    if (code_.sources.empty()) {
      code_.files[request_.folder + "/" + code_.sources.emplace_back("precompiled.cpp")] =
          "// All of this target's code is in the folder Precompiled.\n";
    }
    code_.files[request_.folder + "/Module/module.modulemap"] = "module HostCode {}\n";
  }

  const Program& program_;
  const HostRequest& request_;
  std::map<std::string, std::string> paths_;
  Reasons precompiled_;
  std::map<Files, std::string> errors_;  ///< Of what has been parsed already.
  HostCode code_;
};

std::string swiftList(const Words& words) {
  std::string list;
  for (const std::string& word : words) {
    list += list.empty() ? "\"" : ", \"";
    for (const char letter : word)
      list += letter == '"' || letter == '\\' ? std::string{'\\', letter} : std::string{letter};
    list += '"';
  }
  return "[" + list + "]";
}

/// Apple's driver refuses the flag, but its compiler proper takes it.
Words withOpenMp(const Program& program, Words flags) {
  if (usesOpenMp(program)) flags.insert(flags.end(), {"-Xclang", openMpFlag});
  return flags;
}

}  // namespace

HostCode adaptHostCode(const Program& program, const HostRequest& request) {
  return HostWriter(program, request).write();
}

Words cxxFlags(const Program& program) {
  std::string version = "14";  // What launchers need.
  for (const Unit& unit : program.units) {
    for (const StringRef flag : unit.source->job().flags) {
      if (flag.starts_with("-std=") && flag.contains("++"))
        version = std::max(version, flag.take_back(2).str());
    }
  }
  // The rest is what nvcc and GCC allow, and so what CUDA programs count on.
  return withOpenMp(
      program, {"-std=gnu++" + version, "-fwrapv", "-fno-strict-aliasing", "-fno-strict-return",
                "-Wno-c++11-narrowing", "-Wno-register", "-Wno-reserved-user-defined-literal"});
}

Words cFlags(const Program& program) {
  return withOpenMp(program, {"-Wno-implicit-function-declaration", "-Wno-implicit-int",
                              "-Wno-int-conversion", "-Wno-incompatible-pointer-types"});
}

std::string targetSettings(const Program& program, const HostCode& code) {
  const char* indent = ",\n            ";
  std::string text =
      formatv("{0}cxxSettings: [.unsafeFlags({1})]", indent, swiftList(cxxFlags(program)));
  if (llvm::any_of(code.sources, [](StringRef path) { return path.ends_with(".c"); })) {
    text.insert(0,
                formatv("{0}cSettings: [.unsafeFlags({1})]", indent, swiftList(cFlags(program))));
  }
  if (!code.objects.empty()) {
    text += formatv(
        R"({0}linkerSettings: [.unsafeFlags({1}.map {{ Context.packageDirectory + "/" + $0 })])",
        indent, swiftList(code.objects));
  }
  return indent + (R"(publicHeadersPath: "Module")" + text);
}

}  // namespace smelt::translate::objc
