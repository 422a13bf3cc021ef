#include "compiler/frontend/registration.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/ConstantFold.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "compiler/device_compiler.h"
#include "image/check_abi.h"
#include "image/module_file.h"

namespace smelt {
namespace {

/// Clang registers after the file's static objects are built. With nvcc their constructors may
/// launch kernels, and their destructors too.
void registerFirst(llvm::Module& host) {
  constexpr unsigned firstUserPriority = 101;
  const llvm::Function* constructor = host.getFunction("__cuda_module_ctor");
  llvm::transformGlobalCtors(host, [&](llvm::Constant* entry) -> llvm::Constant* {
    if (entry->getAggregateElement(1U) != constructor) return entry;
    return llvm::ConstantStruct::get(
        llvm::cast<llvm::StructType>(entry->getType()),
        llvm::ConstantInt::get(entry->getAggregateElement(0U)->getType(), firstUserPriority),
        entry->getAggregateElement(1U), entry->getAggregateElement(2U));
  });
}

}  // namespace

std::vector<Registration> findRegistrations(const llvm::Module& host) {
  std::vector<Registration> found;
  const llvm::Function* registrar = host.getFunction("__cuda_register_globals");
  if (registrar == nullptr) return found;
  for (const llvm::Instruction& instruction : llvm::instructions(*registrar)) {
    const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    if (call == nullptr) continue;
    // A call begins (module, host address, device name); this one has an initial value between.
    const bool isManaged = call->getCalledOperand()->getName() == "__cudaRegisterManagedVar";
    llvm::StringRef name;
    if (llvm::getConstantStringInfo(call->getArgOperand(isManaged ? 3 : 2), name)) {
      found.push_back({call->getArgOperand(1)->getName().str(), name.str()});
    }
  }
  return found;
}

void embedImage(llvm::Module& host, std::span<const std::byte> image) {
  llvm::GlobalVariable* record = host.getNamedGlobal("__cuda_fatbin_wrapper");
  auto* fields = llvm::cast<llvm::ConstantStruct>(record->getInitializer());

  auto* bytes = llvm::cast<llvm::GlobalVariable>(fields->getOperand(2));
  bytes->replaceInitializer(llvm::ConstantDataArray::getString(
      host.getContext(), {reinterpret_cast<const char*>(image.data()), image.size()},
      /*AddNull=*/false));
  llvm::Constant* table = host.getOrInsertGlobal(image::cpuKernelTableName,
                                                 llvm::PointerType::getUnqual(host.getContext()));
  record->setInitializer(llvm::ConstantStruct::get(fields->getType(), fields->getOperand(0),
                                                   fields->getOperand(1), bytes, table));

  // Clang's sections tell NVIDIA's tools to expect a fat binary, and cost Mach-O a segment.
  bytes->setSection("");
  record->setSection("");
  registerFirst(host);
}

void markChecked(llvm::Module& host) {
  constexpr unsigned versionField = 1;
  llvm::GlobalVariable* record = host.getNamedGlobal("__cuda_fatbin_wrapper");
  llvm::Constant* version = llvm::ConstantInt::get(llvm::Type::getInt32Ty(host.getContext()),
                                                   image::checkedRecordVersion);
  record->setInitializer(
      llvm::ConstantFoldInsertValueInstruction(record->getInitializer(), version, versionField));
}

llvm::Expected<std::unique_ptr<llvm::Module>> copyInto(llvm::LLVMContext& context,
                                                       const llvm::Module& module) {
  std::string bitcode;
  llvm::raw_string_ostream stream(bitcode);
  llvm::WriteBitcodeToFile(module, stream);
  return llvm::parseBitcodeFile({bitcode, "kernels"}, context);
}

llvm::Error linkCpuCode(llvm::Module& host, llvm::Module& cpuCode) {
  if (host.debug_compile_units().empty()) llvm::StripDebugInfo(cpuCode);
  auto kernels = copyInto(host.getContext(), cpuCode);
  if (!kernels) return kernels.takeError();
  // The host's settings hold for the whole object file.
  if (llvm::NamedMDNode* flags = (*kernels)->getModuleFlagsMetadata()) flags->eraseFromParent();
  if (llvm::Linker::linkModules(host, std::move(*kernels))) {
    return llvm::createStringError("cannot link the kernels' CPU code into the host's");
  }
  host.getNamedGlobal(image::cpuKernelTableName)->setLinkage(llvm::GlobalValue::InternalLinkage);
  return llvm::Error::success();
}

}  // namespace smelt
