#include "translate/load.h"

#include <set>

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Regex.h>

#include "tools/driver/failure.h"
#include "translate/inputs.h"
#include "translate/module_files.h"
#include "translate/openmp.h"
#include "translate/source_files.h"
#include "translate/survey.h"
#include "translate/symbols.h"

namespace smelt::translate {
namespace {

using Kind = Finding::Kind;

/// CamelCase keeps a name apart from most keywords, and a suffix from the rest.
std::string programName(const std::string& text, bool isChosen) {
  static const llvm::Regex reserved(
      "^(any|self|type|protocol|swift|metal|foundation|darwin|glibc|dispatch|system|package|main|"
      "all|test|clean|install|shaders|smeltruntime|metalcompute|cxx|cxxbridge|mpsroute|simd|os|gpu|"
      "kernels?|launch|size|status|"
      "symbols|arguments|vector|path|class|struct|enum|func|var|let|import|default|operator|in|is|"
      "as|do|for|if|case|switch|repeat|while|return|init|static|public|private|internal|extension|"
      "int|float|double|bool|string|array|set|range|error|optional|data|thread|)$",
      llvm::Regex::IgnoreCase);
  std::string name;
  bool startsWord = true;
  for (const char letter : text) {
    if (llvm::isAlnum(letter)) name += startsWord ? llvm::toUpper(letter) : letter;
    startsWord = llvm::isASCII(letter) && !llvm::isAlnum(letter);
  }
  if (isChosen) name = text;
  if (reserved.match(name)) return name + "App";
  return llvm::isDigit(name[0]) ? "App" + name : name;
}

/// As a linker takes members from a library. Of several that would do, the nearest is taken.
std::vector<Unit> unitsNeededBy(const Unit& main, const std::vector<Unit>& all) {
  std::vector<const Unit*> others;
  for (const Unit& unit : all) {
    if (!unit.definesMain) others.push_back(&unit);
  }
  std::ranges::sort(others, {}, [&](const Unit* unit) {
    return std::pair(main.path.end() - std::ranges::mismatch(main.path, unit->path).in1,
                     unit->path);
  });
  std::vector<Unit> taken = {main};
  for (size_t next = 0; next < taken.size(); ++next) {
    for (const llvm::StringRef name : undefinedNames(taken[next])) {
      if (llvm::any_of(taken, [&](const Unit& unit) { return defines(unit, name); })) continue;
      const auto owner = llvm::find_if(others, [&](auto* unit) { return defines(*unit, name); });
      if (owner != others.end()) taken.push_back(**owner);
    }
  }
  std::ranges::sort(taken, {}, &Unit::path);
  return taken;
}

/// The errors among a compiler's messages, and as Slow its warnings. Each is put at the nearest
/// line of the user's that it names, or else at the start of the file `path`.
Findings findingsIn(llvm::StringRef messages, const Program& program, const std::string& path) {
  static const llvm::Regex pattern("(^|: )(fatal error|error|warning|note): (.*)$");
  static const llvm::Regex withColumn("^(.*):([0-9]+):[0-9]+$");
  static const llvm::Regex withLine("^(.*):([0-9]+)$");
  Findings findings;
  bool isPlaced = true;
  for (const llvm::StringRef line : llvm::split(messages, '\n')) {
    llvm::SmallVector<llvm::StringRef> parts;
    if (!pattern.match(line, &parts)) continue;
    if (parts[2] != "note") {
      const Kind kind = parts[2] == "warning" ? Kind::Slow : Kind::Error;
      findings.push_back({{path, 1}, kind, "", parts[3].str()});
      isPlaced = false;
    }
    const llvm::StringRef place = line.drop_back(parts[0].size());
    if (isPlaced || !(withColumn.match(place, &parts) || withLine.match(place, &parts)) ||
        !program.isUsers(parts[1].str())) {
      continue;
    }
    findings.back().place.file = program.pathOf(parts[1].str());
    llvm::to_integer(parts[2], findings.back().place.line);
    isPlaced = true;
  }
  return findings;
}

bool lacksDefinition(const Finding& finding) {
  return finding.kind == Kind::Error && lacksDeviceDefinition(finding.message);
}

class Loader {
 public:
  Loader(const Input& input, std::string modulePrefix, Findings& findings)
      : findings_(findings),
        modulePrefix_(std::move(modulePrefix)),
        whole_{.config = input.config, .root = rootOf(input), .toolkit = input.toolkit.root} {
    const std::string& module = input.config.module;
    const Path name = std::filesystem::is_directory(input.path) ? whole_.root : input.path;
    whole_.name = programName(module.empty() ? name.stem().string() : module, !module.empty());
  }

  std::vector<Program> load(const Jobs& jobs) {
    parseAll(jobs);
    addInstantiations();
    std::vector<Program> programs = split();
    for (Program& program : programs) {
      addModuleFiles(program);
      lowerModules(program);
      nameKernels(program);
    }
    reportUnusedUnits();
    checkRenames(programs);
    std::erase_if(programs, [](const Program& program) { return program.units.empty(); });
    return programs;
  }

 private:
  struct Attempt {
    Unit unit;
    bool succeeded = false;
    std::set<std::string> included;
    Findings findings;
    bool hasOpenMp = false;
  };

  Attempt parse(const CompileJob& job) {
    Unit unit = {.path = whole_.pathOf(job.source), .source = std::make_shared<ParsedSource>(job)};
    std::string messages;
    llvm::raw_string_ostream stream(messages);
    const bool succeeded = unit.source->parse(plainName(unit.path), stream);
    unit.definesMain = succeeded && defines(unit, "main");
    std::set<std::string> included;
    Dependencies files;
    for (const ClangPass* pass : {&unit.source->host(), unit.source->device()}) {
      if (pass != nullptr) pass->addDependenciesTo(files);
    }
    bool hasOpenMp = false;
    for (const auto& [file, use] : files) {
      if (use != FileUse::User) continue;
      included.insert(whole_.pathOf(file));
      hasOpenMp = hasOpenMp || hasOpenMpPragma(readText(file));
    }
    whole_.usersFiles.insert(included.begin(), included.end());
    included.erase(unit.path);
    return {unit, succeeded, included, findingsIn(messages, whole_, unit.path), hasOpenMp};
  }

  /// A source that another includes is no unit, and need not make sense alone.
  void parseAll(Jobs jobs) {
    std::vector<Attempt> attempts;
    std::set<std::string> included;
    for (const CompileJob& job : jobs.all) {
      if (included.contains(whole_.pathOf(job.source))) continue;
      included.merge(attempts.emplace_back(parse(job)).included);
      if (jobs.mayNeedOpenMp && attempts.back().hasOpenMp) {
        enableOpenMp(jobs);
        return parseAll(std::move(jobs));
      }
    }
    for (const Attempt& attempt : attempts) {
      if (included.contains(attempt.unit.path)) continue;
      llvm::append_range(findings_, attempt.findings);
      if (attempt.succeeded) whole_.units.push_back(attempt.unit);
    }
  }

  /// Each goes at the end of the first file that defines its template and knows its arguments.
  void addInstantiations() {
    std::map<Path, std::string> endings;
    for (const std::string& instance : whole_.config.instantiations) {
      const llvm::StringRef name = llvm::StringRef(instance).split('<').first.trim();
      std::string problem = "no file defines a kernel template '" + name.str() + "'";
      const auto takes = [&](Unit& unit) {
        if (!definesKernelTemplate(unit, name)) return false;
        CompileJob job = unit.source->job();
        std::map<Path, std::string> tried = endings;
        tried[job.source] += llvm::formatv("\ntemplate __global__ decltype({0}) {0};\n", instance);
        job.files = cleanFiles(tried);
        Attempt attempt = parse(job);
        if (!attempt.succeeded) {
          problem = attempt.findings.front().message;
          return problem.starts_with("duplicate explicit instantiation");
        }
        endings = tried;
        unit = attempt.unit;
        return true;
      };
      if (llvm::none_of(whole_.units, takes) && !anyIs(findings_, Kind::Error)) {
        throw driver::Failure(llvm::formatv("cannot instantiate {0}: {1}", instance, problem));
      }
    }
  }

  std::vector<Program> split() {
    if (llvm::count_if(whole_.units, std::mem_fn(&Unit::definesMain)) < 2) return {whole_};
    std::vector<Program> programs;
    std::set<std::string> names;
    for (const Unit& main : whole_.units) {
      if (!main.definesMain) continue;
      Program& program = programs.emplace_back(whole_);
      Path name = Path(main.path).replace_extension();
      if (name.filename() == "main" && name.has_parent_path()) name = name.parent_path();
      program.name = uniqueName(programName(name, /*isChosen=*/false), names);
      program.hasSiblings = true;
      program.units = unitsNeededBy(main, whole_.units);
    }
    return programs;
  }

  void addModuleFiles(Program& program) {
    for (const Unit& unit : program.units) used_.insert(unit.path);
    for (const auto& [name, unit] : findModuleSources(program, whole_.units)) {
      std::string messages;
      llvm::raw_string_ostream stream(messages);
      if (std::optional<std::string> text = compileModuleFile(*unit, stream))
        program.moduleFiles[name] = {unit->path, std::move(*text)};
      llvm::append_range(findings_, findingsIn(messages, whole_, unit->path));
      used_.insert(unit->path);
      if (!isOnlyForModule(*unit, whole_.units)) continue;
      reportSlowCode(program, *unit, findings_);
      std::erase_if(program.units, [&](const Unit& each) { return each.path == unit->path; });
    }
  }

  void reportUnusedUnits() {
    for (const Unit& unit : whole_.units) {
      if (used_.contains(unit.path)) continue;
      findings_.push_back({{unit.path, 1},
                           Kind::Unsupported,
                           unit.path,
                           "left out, since none of the programs uses it"});
    }
  }

  void lowerModules(Program& program) {
    std::vector<std::vector<Unit*>> groups(1);  // The first is for -rdc.
    for (Unit& unit : program.units) {
      if (unit.source->device() == nullptr) continue;
      reportSlowCode(program, unit, findings_);
      if (unit.source->job().device.relocatable) {
        groups.front().push_back(&unit);
      } else {
        groups.push_back({&unit});
      }
    }
    std::set<std::string> names;
    std::set<std::string> broken;
    for (const std::vector<Unit*>& group : groups) {
      if (llvm::all_of(group, [](Unit* unit) { return unit->source->symbols().empty(); })) continue;
      const std::string name = group.size() > 1 ? "linked" : Path(group[0]->path).stem().string();
      const std::shared_ptr<Module> module = lower(group, uniqueName(plainName(name), names));
      for (Unit* unit : group) {
        unit->module = module;
        if (module) {
          listSymbols(program, *unit, *module);
        } else {
          broken.insert(unit->path);
        }
      }
    }
    std::erase_if(program.units, [&](const Unit& unit) { return broken.contains(unit.path); });
  }

  std::shared_ptr<Module> lower(const std::vector<Unit*>& group, const std::string& name) {
    std::vector<ParsedSource*> sources;
    sources.reserve(group.size());
    for (Unit* unit : group) sources.push_back(unit->source.get());
    std::string messages;
    llvm::raw_string_ostream stream(messages);
    std::optional<image::Image> image = lowerForMetal(sources, stream);
    llvm::append_range(findings_, findingsIn(messages, whole_, group.front()->path));
    return image ? std::make_shared<Module>(modulePrefix_ + name, std::move(*image)) : nullptr;
  }

  void checkRenames(const std::vector<Program>& programs) const {
    std::vector<std::string> known;
    for (const Program& program : programs) llvm::append_range(known, kernelNames(program));
    for (const auto& [name, newName] : whole_.config.renames) {
      if (llvm::is_contained(known, name) || anyIs(findings_, Kind::Error)) continue;
      throw driver::Failure("there is no kernel '" + name + "' to rename" +
                            suggestNearest(name, known));
    }
  }

  Findings& findings_;
  std::string modulePrefix_;
  Program whole_;
  std::set<std::string> used_;  ///< The units that belong to any program.
};

}  // namespace

std::vector<Program> loadPrograms(const Input& input, Findings& findings,
                                  const std::string& modulePrefix) {
  Jobs jobs = findJobs(input, findings);
  Findings found;
  std::vector<Program> programs = Loader(input, modulePrefix, found).load(jobs);
  // Nothing in a folder of sources says that its makefile asks for -rdc.
  if (jobs.all.size() > 1 && llvm::any_of(found, lacksDefinition)) {
    for (CompileJob& job : jobs.all) job.device.relocatable = true;
    Findings linked;
    std::vector<Program> linkedPrograms = Loader(input, modulePrefix, linked).load(jobs);
    if (llvm::none_of(linked, lacksDefinition)) {
      found = std::move(linked);
      programs = std::move(linkedPrograms);
    }
  }
  llvm::append_range(findings, found);
  return programs;
}

}  // namespace smelt::translate
