#include "translate/module_files.h"

#include <llvm/IR/Constants.h>
#include <llvm/Support/Regex.h>

#include "compiler/frontend/device_module.h"
#include "image/module_file.h"
#include "translate/survey.h"

namespace smelt::translate {
namespace {

std::string stemOf(const Path& file) { return file.stem(); }

/// Those that end a string of the host code.
std::set<std::string> moduleNamesIn(const Program& program) {
  static const llvm::Regex pattern(R"((^|/)([[:alnum:]_][[:alnum:]_.-]*\.(ptx|cubin|fatbin|co))$)");
  std::set<std::string> names;
  for (const Unit& unit : program.units) {
    for (const llvm::GlobalVariable& variable : unit.source->host().module().globals()) {
      const auto* text = llvm::dyn_cast_or_null<llvm::ConstantDataArray>(
          variable.hasInitializer() ? variable.getInitializer() : nullptr);
      llvm::SmallVector<llvm::StringRef> parts;
      if (text != nullptr && text->isString() &&
          pattern.match(text->getAsString().rtrim('\0'), &parts)) {
        names.emplace(parts[2]);
      }
    }
  }
  return names;
}

/// The one whose name is the longest part of the module's, as "add.cu" is of "add64.ptx". Of
/// several with that name, the nearest to the program.
const Unit* namesake(const std::string& name, const Program& program,
                     const std::vector<Unit>& all) {
  const std::string& home = program.units.front().path;
  const auto fit = [&](const Unit& unit) {
    const std::string stem = stemOf(unit.path);
    const bool fits = !unit.source->symbols().empty() && stemOf(name).starts_with(stem);
    return std::pair(fits ? stem.size() : 0,
                     std::ranges::mismatch(home, unit.path).in1 - home.begin());
  };
  const Unit& best = *std::ranges::max_element(all, {}, fit);
  return fit(best).first != 0 ? &best : nullptr;
}

}  // namespace

bool isOnlyForModule(const Unit& unit, const std::vector<Unit>& all) {
  const llvm::Module& host = unit.source->host().module();
  const auto needsIt = [&](const Unit& other) {
    return llvm::any_of(undefinedNames(other), [&](auto name) { return defines(unit, name); });
  };
  return !unit.source->symbols().empty() && !unit.definesMain &&
         host.getFunction("__cudaPushCallConfiguration") == nullptr && llvm::none_of(all, needsIt);
}

std::map<std::string, const Unit*> findModuleSources(const Program& program,
                                                     const std::vector<Unit>& all) {
  const auto loads = [](llvm::StringRef name) { return name.starts_with("cuModuleLoad"); };
  if (llvm::none_of(importedFunctions(program), loads)) return {};
  std::vector<const Unit*> spare;
  for (const Unit& unit : program.units) {
    if (isOnlyForModule(unit, all))
      spare.push_back(&*std::ranges::find(all, unit.path, &Unit::path));
  }
  std::map<const Unit*, std::vector<std::string>> names;
  for (const std::string& name : moduleNamesIn(program)) {
    const Unit* source = namesake(name, program, all);
    if (source == nullptr && spare.size() == 1) source = spare.front();
    if (source != nullptr) names[source].push_back(name);
  }
  std::map<std::string, const Unit*> sources;
  for (const auto& [source, own] : names) {
    // Modules of one source under several names may each need options that only a makefile knows.
    const bool isSole = llvm::all_equal(llvm::map_range(own, stemOf));
    for (const std::string& name : own) {
      if (isSole || stemOf(name) == stemOf(source->path)) sources[name] = source;
    }
  }
  for (const Unit* unit : spare) {
    if (!llvm::is_contained(llvm::make_second_range(sources), unit))
      sources.emplace(stemOf(unit->path) + ".ptx", unit);
  }
  return sources;
}

std::optional<std::string> compileModuleFile(const Unit& unit, llvm::raw_ostream& messages) {
  CompileJob job = unit.source->job();
  job.device.options.metalOnly = true;
  job.device.relocatable = false;
  const std::optional<DeviceModule> module = compileModule(job, messages);
  if (!module) return std::nullopt;
  const std::vector<std::byte> bytes = image::encode(*module->image);
  return image::printModule({.image = {reinterpret_cast<const char*>(bytes.data()), bytes.size()}});
}

Finding describeModuleLoad(const Program& program, const std::string& name, const Place& place) {
  if (program.moduleFiles.empty()) {
    return {place, Finding::Kind::Unsupported, name,
            "no file of the input is the module's source, so smeltcc -ptx must make it"};
  }
  std::string message = "kernels from the compiler, in the project's top folder";
  const char* separator = ": ";
  for (const auto& [file, module] : program.moduleFiles)
    message += std::exchange(separator, ", ") + file + " from " + module.source;
  return {place, Finding::Kind::Emulated, name, message};
}

}  // namespace smelt::translate
