#include "compiler/frontend/device_units.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Object/Archive.h>
#include <llvm/Object/ObjectFile.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace smelt {
using namespace llvm;
namespace {

/// Holds each unit as its size in decimal, a colon and its bitcode: `ld -r` joins several.
constexpr StringLiteral sectionName = "__smelt_rdc";

void setText(Module& module, StringRef key, StringRef text) {
  LLVMContext& context = module.getContext();
  module.getOrInsertNamedMetadata(key)->addOperand(
      MDNode::get(context, MDString::get(context, text)));
}

std::string textOf(const Module& module, StringRef key) {
  const MDNode* first = module.getNamedMetadata(key)->getOperand(0);
  return cast<MDString>(first->getOperand(0))->getString().str();
}

uint32_t flagOf(const Module& module, StringRef key) {
  return mdconst::extract<ConstantInt>(module.getModuleFlag(key))->getZExtValue();
}

/// LLVM's linker merges each flag by its rule.
void storeOptions(Module& module, const DeviceOptions& options) {
  module.addModuleFlag(Module::Min, "smelt.fmad", options.fuseMultiplyAdd);
  module.addModuleFlag(Module::Max, "smelt.prec-div", options.preciseDivide);
  module.addModuleFlag(Module::Max, "smelt.prec-sqrt", options.preciseSqrt);
  module.addModuleFlag(Module::Max, "smelt.stack", options.stackBytes);
  module.addModuleFlag(Module::Min, "smelt.fp64", static_cast<uint32_t>(options.fp64));
  module.addModuleFlag(Module::Max, "smelt.checks", options.checks);
  setText(module, "smelt.cpu", options.cpu);
}

DeviceOptions optionsOf(const Module& module) {
  return {.cpu = textOf(module, "smelt.cpu"),
          .fuseMultiplyAdd = flagOf(module, "smelt.fmad") != 0,
          .preciseDivide = flagOf(module, "smelt.prec-div") != 0,
          .preciseSqrt = flagOf(module, "smelt.prec-sqrt") != 0,
          .stackBytes = flagOf(module, "smelt.stack"),
          .fp64 = static_cast<Fp64Mode>(flagOf(module, "smelt.fp64")),
          .checks = flagOf(module, "smelt.checks") != 0};
}

void makeHook(Module& host, StringRef runtimeName, const Twine& name, bool isFinished) {
  Function* runtime = host.getFunction(runtimeName);
  if (runtime == nullptr) return;
  Function* hook =
      Function::Create(runtime->getFunctionType(), Function::ExternalLinkage, name, host);
  hook->setVisibility(Function::HiddenVisibility);
  runtime->replaceAllUsesWith(hook);
  if (!isFinished) return;
  hook->setLinkage(Function::WeakAnyLinkage);
  IRBuilder<> builder(BasicBlock::Create(host.getContext(), "", hook));
  Value* result = builder.CreateCall(runtime, hook->getArg(0));
  builder.CreateRet(result->getType()->isVoidTy() ? nullptr : result);
}

/// Returns whether there are any.
bool readSections(const object::ObjectFile& file, std::vector<std::string>& units) {
  bool hasUnits = false;
  for (const object::SectionRef& section : file.sections()) {
    if (expectedToOptional(section.getName()) != sectionName) continue;
    hasUnits = true;
    StringRef rest = expectedToOptional(section.getContents()).value_or("");
    size_t size = 0;
    while (!rest.consumeInteger(10, size) && rest.consume_front(":")) {
      // A command line may name a library twice.
      if (!is_contained(units, rest.take_front(size))) units.emplace_back(rest.take_front(size));
      rest = rest.substr(size);
    }
  }
  return hasUnits;
}

void readReplacedHooks(const object::ObjectFile& file, std::set<std::string>& ids) {
  using object::SymbolRef;
  for (const SymbolRef& symbol : file.symbols()) {
    const StringRef name = expectedToOptional(symbol.getName()).value_or("");
    const StringRef id = name.split(loadHookPrefix).second;
    const uint32_t flags = expectedToOptional(symbol.getFlags()).value_or(0);
    if (!id.empty() && (flags & (SymbolRef::SF_Weak | SymbolRef::SF_Undefined)) == 0) {
      ids.emplace(id);
    }
  }
}

using Modules = std::vector<std::unique_ptr<Module>>;

/// Whether `user` refers to a definition of `owner`'s, or both define one variable.
bool dependsOn(const Module& user, const Module& owner) {
  return any_of(user.global_values(), [&](const GlobalValue& value) {
    const GlobalValue* other = owner.getNamedValue(value.getName());
    if (other == nullptr || other->isDeclarationForLinker() || other->hasLocalLinkage() ||
        other->hasAppendingLinkage() || value.hasLocalLinkage()) {
      return false;
    }
    if (value.isDeclarationForLinker()) return !value.use_empty();
    constexpr unsigned sharedSpace = 3;
    const auto* variable = dyn_cast<GlobalVariable>(&value);
    return variable != nullptr && variable->getAddressSpace() != sharedSpace &&
           (!variable->isConstant() || variable->isExternallyInitialized());
  });
}

bool callsThroughPointer(const Module& module) {
  return any_of(module, [](const Function& function) {
    return any_of(instructions(function), [](const Instruction& instruction) {
      const auto* call = dyn_cast<CallBase>(&instruction);
      return call != nullptr && call->isIndirectCall();
    });
  });
}

bool takesFunctionAddress(const Module& module) {
  return any_of(module, [](const Function& function) {
    return function.hasAddressTaken(nullptr, false, true, /*IngoreLLVMUsed=*/true);
  });
}

/// The others keep the finished code that their objects hold.
Modules keepEntangled(Modules units) {
  std::set<const Module*> kept;
  for (const auto& user : units) {
    if (flagOf(*user, "smelt.finished") == 0) kept.insert(user.get());
    const bool callsAnything = callsThroughPointer(*user);
    for (const auto& owner : units) {
      if (owner == user) continue;
      if (dependsOn(*user, *owner) || (callsAnything && takesFunctionAddress(*owner))) {
        kept.insert({user.get(), owner.get()});
      }
    }
  }
  std::erase_if(units, [&](const auto& unit) { return !kept.contains(unit.get()); });
  return units;
}

Expected<Modules> parseUnits(const std::vector<std::string>& all, LLVMContext& context) {
  Modules units;
  for (const std::string& bitcode : all) {
    auto unit = parseBitcodeFile({bitcode, "device code"}, context);
    if (!unit) return unit.takeError();
    units.push_back(std::move(*unit));
  }
  return units;
}

Expected<LinkedUnits> joinUnits(Modules units) {
  LinkedUnits linked;
  for (std::unique_ptr<Module>& unit : units) {
    linked.ids.push_back(textOf(*unit, "smelt.id"));
    if (!linked.module) {
      linked.module = std::move(unit);
    } else if (Error error = joinDeviceCode(*linked.module, std::move(unit))) {
      return error;
    }
  }
  if (linked.module) linked.options = optionsOf(*linked.module);
  return linked;
}

}  // namespace

Error joinDeviceCode(Module& whole, std::unique_ptr<Module> part) {
  std::string problem;
  const auto keepError = [](const DiagnosticInfo* info, void* text) {
    raw_string_ostream stream(*static_cast<std::string*>(text));
    DiagnosticPrinterRawOStream printer(stream);
    if (info->getSeverity() == DS_Error) info->print(printer);
  };
  whole.getContext().setDiagnosticHandlerCallBack(keepError, &problem);
  const bool failed = Linker::linkModules(whole, std::move(part));
  whole.getContext().setDiagnosticHandlerCallBack(nullptr);
  return failed ? createStringError(problem) : Error::success();
}

std::string writeUnit(Module& device, const std::string& id, const DeviceOptions& options,
                      bool isFinished) {
  setText(device, "smelt.id", id);
  device.addModuleFlag(Module::Min, "smelt.finished", isFinished);
  storeOptions(device, options);
  std::string bitcode;
  raw_string_ostream stream(bitcode);
  WriteBitcodeToFile(device, stream);
  return bitcode;
}

void embedUnit(Module& host, Module& device, const std::string& id, const DeviceOptions& options,
               bool isFinished) {
  const std::string bitcode = writeUnit(device, id, options, isFinished);
  const std::string record = std::to_string(bitcode.size()) + ":" + bitcode;
  const char* segment = host.getTargetTriple().isOSBinFormatMachO() ? "__LLVM," : "";
  embedBufferInModule(host, MemoryBufferRef(record, ""), segment + sectionName.str());

  makeHook(host, "__cudaRegisterFatBinary", loadHookPrefix + id, isFinished);
  makeHook(host, "__cudaUnregisterFatBinary", unloadHookPrefix + id, isFinished);
}

Error writeLinkSource(const std::string& path, const std::vector<std::string>& ids) {
  return writeToOutput(path, [&](raw_ostream& out) {
    out << R"(
      static const char image[] = "";
      static const struct { int magic, version; const void *image, *kernels; }
          __cuda_fatbin_wrapper = {0x466243b1, 1, image, 0};
      void** __cudaRegisterFatBinary(const void*);
      void __cudaUnregisterFatBinary(void**);
      static void** module;
      static int users;
      static void** load(void) {
        if (users++ == 0) module = __cudaRegisterFatBinary(&__cuda_fatbin_wrapper);
        return module;
      }
      static void unload(void) {
        if (--users == 0) __cudaUnregisterFatBinary(module);
      }
      #pragma GCC visibility push(hidden)
    )";
    for (const std::string& id : ids) {
      out << "void** " << loadHookPrefix << id << "(const void* own) { return load(); }\n"
          << "void " << unloadHookPrefix << id << "(void** handle) { unload(); }\n";
    }
    return Error::success();
  });
}

void DeviceUnits::read(const std::string& path) {
  const auto file = MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  if (file) read((*file)->getMemBufferRef());
}

bool DeviceUnits::read(MemoryBufferRef bytes) {
  const auto file = expectedToOptional(object::createBinary(bytes));
  if (!file) return false;
  if (const auto* single = dyn_cast<object::ObjectFile>(file->get())) {
    if (!single->isRelocatableObject()) return false;
    readReplacedHooks(*single, linkedAlready_);
    return readSections(*single, bitcode_);
  }
  const auto* archive = dyn_cast<object::Archive>(file->get());
  if (archive == nullptr) return false;
  // A device link among the members is made afresh, and so the host's linker passes it over.
  Error error = Error::success();
  for (const object::Archive::Child& child : archive->children(error)) {
    const auto member = expectedToOptional(child.getAsBinary());
    const auto* code = member ? dyn_cast<object::ObjectFile>(member->get()) : nullptr;
    if (code != nullptr) readSections(*code, bitcode_);
  }
  consumeError(std::move(error));
  return true;
}

Expected<LinkedUnits> DeviceUnits::link(LLVMContext& context) const {
  auto units = parseUnits(bitcode_, context);
  if (!units) return units.takeError();
  std::erase_if(
      *units, [&](const auto& unit) { return linkedAlready_.contains(textOf(*unit, "smelt.id")); });
  return joinUnits(keepEntangled(std::move(*units)));
}

Expected<LinkedUnits> DeviceUnits::linkAll(LLVMContext& context) const {
  auto units = parseUnits(bitcode_, context);
  if (!units) return units.takeError();
  return joinUnits(std::move(*units));
}

}  // namespace smelt
