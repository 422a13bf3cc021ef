#include "translate/survey.h"

#include <driver_types.h>

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Regex.h>

#include "libs/mps/mapping.h"
#include "translate/module_files.h"
#include "translate/openmp.h"

namespace smelt::translate {
namespace {

using Kind = Finding::Kind;

constexpr uint64_t sharedBytesOnChip = 32 * 1024;
constexpr uint64_t mostInlineBytes = 4096;

struct Mapping {
  const char* pattern;
  Kind kind;
  const char* meaning;
};

/// The first that matches a function's name counts.
constexpr Mapping runtimeMappings[] = {
    {"^cuda(Ipc|.*External|MemPool(Ex|Im)port|OccupancyMax.*Cluster|GetDriverEntryPoint)",
     Kind::Unsupported, "fails with cudaErrorNotSupported"},
    {"^(nvrtc|nvJitLink)", Kind::Error, "needs Smelt's compiler as the program runs"},
    {"^cuLinkComplete", Kind::Unsupported,
     "fails unless it has just one module, which is complete"},
    {"^cuda(Graphics|GL)", Kind::Emulated, "an OpenGL object is copied to an MTLBuffer and back"},
    {"^cuda.*(Texture|Surface|Array|ChannelDesc)", Kind::Emulated,
     "a texture is an MTLBuffer, which kernels filter in software"},
    {"^cuda.*(Graph|Captur|UserObject)", Kind::Emulated,
     "the runtime keeps the graph, and encodes it again at each launch"},
    {"^cuda(Mem(Advise|Prefetch|Range)|.*(Cache|SharedMem)Config|Profiler)", Kind::Emulated,
     "a hint that Metal has no use for"},
    {"^cuda(MallocManaged|MallocHost|Host|FreeHost)", Kind::Mapped,
     "a shared MTLBuffer, which the host uses directly"},
    {"^cuda(Malloc|Free|.*Pool)", Kind::Mapped, "a range of an MTLBuffer"},
    {"^cuda.*Symbol", Kind::Mapped, "a range of the MTLBuffer that holds a file's variables"},
    {"^cudaMem(cpy|set)", Kind::Mapped, "a command of MTLBlitCommandEncoder, or a direct copy"},
    {"^cuda.*Synchronize", Kind::Mapped, "a wait for MTLCommandBuffers to complete"},
    {"^cudaStream", Kind::Mapped, "an order among the commands of the MTLCommandQueue"},
    {"^cudaEvent", Kind::Mapped, "a point in the MTLCommandQueue, with the GPU's time there"},
    {"^cudaLaunch.*Kernel", Kind::Mapped, "dispatchThreadgroups of MTLComputeCommandEncoder"},
    {"^cuda.*(Device|MemGetInfo|Occupancy|Func)", Kind::Mapped,
     "answered from the MTLDevice and its pipelines"},
    {"^cu[A-Z]", Kind::Mapped, "as its counterpart in the runtime API"},
    {"^(cuda|nvtx|nvml)[A-Z]", Kind::Emulated, "state that the runtime keeps, with no Metal call"},
};

/// "cudaMalloc" for both the C function and its C++ overloads.
std::string calleeOf(const llvm::Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  if (call == nullptr || call->getCalledFunction() == nullptr) return "";
  std::string symbol = call->getCalledFunction()->getName().str();
  llvm::ItaniumPartialDemangler demangler;
  if (demangler.partialDemangle(symbol.c_str())) return symbol;
  const std::unique_ptr<char, void (*)(void*)> name(demangler.getFunctionName(nullptr, nullptr),
                                                    std::free);
  return name ? llvm::StringRef(name.get()).split('<').first.str() : symbol;
}

/// Calls `visit` with each instruction that comes from a line of the user's, and that line.
void forUsersCode(const Program& program, const llvm::Module& module,
                  llvm::function_ref<void(const llvm::Instruction&, const Place&)> visit) {
  std::map<const llvm::DIFile*, std::string> paths;
  for (const llvm::Function& function : module) {
    for (const llvm::Instruction& instruction : llvm::instructions(function)) {
      const llvm::DILocation* line = instruction.getDebugLoc().get();
      if (line == nullptr || line->getLine() == 0) continue;
      const auto [known, isNew] = paths.try_emplace(line->getFile());
      if (const Path file = line->getFilename().str(); isNew && program.isUsers(file)) {
        known->second = program.pathOf(file);
      }
      if (!known->second.empty()) visit(instruction, {known->second, line->getLine()});
    }
  }
}

bool computesWithDouble(const llvm::Instruction& instruction) {
  const auto isDouble = [](const llvm::Value* value) { return value->getType()->isDoubleTy(); };
  if (llvm::isa<llvm::CallBase>(instruction)) return isDouble(&instruction);
  return llvm::isa<llvm::BinaryOperator, llvm::FCmpInst, llvm::FPToSIInst, llvm::FPToUIInst>(
             instruction) &&
         isDouble(instruction.getOperand(0));
}

bool isWideAtomic(const llvm::Instruction& instruction) {
  static const llvm::Regex atomic("^atomic[A-Z]|^cuda::.*atomic");
  return instruction.getType()->getPrimitiveSizeInBits() == 64 &&
         (instruction.isAtomic() || atomic.match(calleeOf(instruction)));
}

uint64_t constantArgument(const llvm::Instruction& call, unsigned fromEnd) {
  const auto& arguments = llvm::cast<llvm::CallBase>(call);
  if (fromEnd > arguments.arg_size()) return 0;
  const auto* value =
      llvm::dyn_cast<llvm::ConstantInt>(arguments.getArgOperand(arguments.arg_size() - fromEnd));
  return value != nullptr ? value->getZExtValue() : 0;
}

Finding largeShared(const Place& place, const std::string& subject, const std::string& amount) {
  return {
      place, Kind::Slow, subject,
      llvm::formatv("{0} bytes of shared memory; an Apple GPU has {1}, so device memory stands in",
                    amount, sharedBytesOnChip)};
}

std::optional<Finding> findLargeRequest(const llvm::Instruction& call, const std::string& name,
                                        const Place& place) {
  uint64_t bytes = 0;
  if (name == "__cudaPushCallConfiguration") {
    bytes = constantArgument(call, 2);
  } else if (name == "cudaFuncSetAttribute" &&
             constantArgument(call, 2) == cudaFuncAttributeMaxDynamicSharedMemorySize) {
    bytes = constantArgument(call, 1);
    if (bytes == 0) return largeShared(place, name, "perhaps over 49152");
  }
  if (bytes <= sharedBytesOnChip) return std::nullopt;
  return largeShared(place, "launch", std::to_string(bytes));
}

std::optional<Finding> describeLibraryCall(const std::string& name, const Place& place) {
  const mps::LibraryFunctions* row = mps::rowOf(name);
  if (row == nullptr) return std::nullopt;
  const mps::Route* route = mps::routeOf(row->operation);
  std::string message = "Smelt's own kernel";
  if (route != nullptr) {
    message = "MPSGraph's " + std::string(route->equivalent) + ". Smelt's own kernel takes double";
    if (!route->exceptions.empty()) message += "; " + std::string(route->exceptions);
  }
  if (!row->limits.empty()) message += ". Limits: " + std::string(row->limits);
  return Finding{place, route != nullptr ? Kind::Mapped : Kind::Emulated, name, message};
}

std::optional<Finding> describeRuntimeCall(const std::string& name, const Place& place) {
  static const std::vector<llvm::Regex> patterns = [] {
    std::vector<llvm::Regex> all;
    for (const Mapping& mapping : runtimeMappings) all.emplace_back(mapping.pattern);
    return all;
  }();
  for (const auto& [pattern, mapping] : llvm::zip(patterns, runtimeMappings)) {
    if (pattern.match(name)) return Finding{place, mapping.kind, name, mapping.meaning};
  }
  return std::nullopt;
}

bool isDefinedIn(const Program& program, llvm::StringRef name) {
  return llvm::any_of(program.units, [&](const Unit& unit) {
    const llvm::Function* function = unit.source->host().module().getFunction(name);
    return function != nullptr && function->isStrongDefinitionForLinker() &&
           !function->hasLocalLinkage();
  });
}

/// The program's own functions may have any name.
bool callsToolkit(const Program& program, const llvm::Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  const llvm::Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
  if (callee == nullptr) return false;
  const llvm::DISubprogram* source = callee->getSubprogram();
  if (source != nullptr) return !program.isUsers(source->getFilename().str());
  if (isDefinedIn(program, callee->getName())) return false;
  return !callee->getName().starts_with("_Z") || !callee->isDeclaration();
}

/// A stub passes its own address to the runtime, and so does the code that registers it.
bool hasAddressTaken(const llvm::Function& stub) {
  return llvm::any_of(stub.uses(), [&](const llvm::Use& use) {
    const auto* user = llvm::dyn_cast<llvm::Instruction>(use.getUser());
    if (user == nullptr) return true;
    const auto* call = llvm::dyn_cast<llvm::CallBase>(user);
    return !(call != nullptr && call->isCallee(&use)) && user->getFunction() != &stub &&
           user->getFunction()->getName() != "__cuda_register_globals";
  });
}

bool isAddressTaken(const Program& program, const Unit& unit, const Kernel& kernel) {
  const auto symbol = llvm::find_if(unit.source->symbols(), [&](const auto& each) {
    return each.names.deviceSymbol == kernel.symbol;
  });
  return llvm::any_of(program.units, [&](const Unit& user) {
    const llvm::Function* stub = user.source->host().module().getFunction(symbol->names.hostSymbol);
    return stub != nullptr && (&user == &unit || !stub->hasLocalLinkage()) &&
           hasAddressTaken(*stub);
  });
}

const char* whyRuntimeIsNeeded(const Kernel& kernel) {
  const image::Kernel& facts = *kernel.compiled;
  if (facts.writesLog) return "it may print, assert, trap or overflow a stack of recursive calls";
  if (facts.usesHeap) return "it allocates memory";
  if (facts.syncsGrid()) return "it synchronises its grid";
  if (facts.meetsHost) return "it has atomics in the scope of the system";
  if (facts.spins) return "it waits in a loop for another thread";
  if (facts.startTimeOffset != 0) return "it reads the clock";
  // A form that keeps shared memory in the workspace is marked too, whatever its atomics.
  const auto locks = [](const image::Code& form) {
    return form.takesLocks && !form.sharedInWorkspace;
  };
  if (llvm::any_of(facts.forms, locks)) {
    return "it has 64-bit atomics or a memory fence";
  }
  if (facts.staticSharedBytes > sharedBytesOnChip) return "it has over 32 KiB of shared memory";
  if (facts.argumentBytes > mostInlineBytes) return "it has over 4 KiB of arguments";
  return kernel.addressIsTaken ? "the host code takes its address" : "";
}

}  // namespace

void reportSlowCode(const Program& program, const Unit& unit, Findings& findings) {
  const Fp64Mode mode = unit.source->job().device.options.fp64;
  const char* doubles = mode == Fp64Mode::Exact
                            ? "an Apple GPU has no double, so integer arithmetic stands in"
                            : "an Apple GPU has no double, so floats approximate it";
  forUsersCode(program, unit.source->device()->module(), [&](auto& instruction, auto& place) {
    if (isWideAtomic(instruction)) {
      findings.push_back(
          {place, Kind::Slow, "64-bit atomic", "an Apple GPU has none, so each takes a lock"});
    } else if (computesWithDouble(instruction)) {
      findings.push_back({place, Kind::Slow, "double", doubles});
    }
  });
}

void reportCalls(const Program& program, bool withRuntime, Findings& findings) {
  for (const Unit& unit : program.units) {
    for (const Kernel& kernel : unit.kernels) {
      if (const uint32_t bytes = kernel.compiled->staticSharedBytes; bytes > sharedBytesOnChip) {
        findings.push_back(largeShared(kernel.place, kernel.displayName, std::to_string(bytes)));
      }
    }
    forUsersCode(program, unit.source->host().module(), [&](auto& instruction, auto& place) {
      const bool isInStub = instruction.getFunction()->getName().contains("__device_stub__");
      if (isInStub || !callsToolkit(program, instruction)) return;
      const std::string name = calleeOf(instruction);
      if (auto found = findLargeRequest(instruction, name, place)) findings.push_back(*found);
      if (auto found = describeLibraryCall(name, place)) findings.push_back(*found);
      if (auto found = describeOpenMpCall(program, name, place)) findings.push_back(*found);
      if (name.starts_with("cuModuleLoad"))
        return findings.push_back(describeModuleLoad(program, name, place));
      const std::optional<Finding> found = describeRuntimeCall(name, place);
      if (found && (withRuntime || found->kind <= Kind::Unsupported)) findings.push_back(*found);
    });
  }
}

std::set<std::string> importedFunctions(const Program& program) {
  std::set<std::string> names;
  for (const Unit& unit : program.units) {
    for (const llvm::Function& function : unit.source->host().module()) {
      if (function.isDeclaration() && !function.use_empty() &&
          !isDefinedIn(program, function.getName()))
        names.emplace(function.getName());
    }
  }
  return names;
}

std::vector<std::string> librariesOf(const Program& program) {
  const std::set<std::string> called = importedFunctions(program);
  std::vector<std::string> libraries = {"cublas", "cudnn", "cufft", "curand"};
  std::erase_if(libraries, [&](const std::string& library) {
    return llvm::none_of(called, [&](llvm::StringRef name) { return name.starts_with(library); });
  });
  return libraries;
}

void markKernelsForCompiler(Program& program) {
  // A launcher looks an address up once, and a graph or another thread may use it after a move.
  const bool mapsMemory = llvm::is_contained(importedFunctions(program), "cuMemMap");
  for (Unit& unit : program.units) {
    for (Kernel& kernel : unit.kernels) {
      kernel.addressIsTaken = isAddressTaken(program, unit, kernel);
      kernel.whyCompiled =
          program.config.readableKernels ? whyRuntimeIsNeeded(kernel) : "the config says so";
      if (mapsMemory)
        kernel.whyCompiled = "the program maps virtual memory, which moves on the GPU";
    }
  }
}

bool sharesMemoryWithHost(const Program& program) {
  static const llvm::Regex sharing(
      "^(cuda(MallocManaged|MallocHost|HostAlloc|HostRegister)|cuMem(AllocManaged|AllocHost|"
      "HostAlloc|HostRegister).*|__cudaRegisterManagedVar)$");
  return llvm::any_of(importedFunctions(program),
                      [](const std::string& name) { return sharing.match(name); });
}

}  // namespace smelt::translate
