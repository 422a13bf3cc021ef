// Launches, and calls of CUDA.
#include <array>

#include "translate/swift/host/writer.h"

namespace smelt::translate::swift {

using namespace clang;

namespace {

/// CUDA's calls in the package's own terms, by name and number of arguments. library.cpp explains
/// the placeholders.
const std::map<std::string, std::string_view>& cudaPatterns() {
  static const std::map<std::string, std::string_view> patterns = {
      {"cudaMalloc/2", "GPU.allocate($o0, bytes: $i1)"},
      {"cudaMallocHost/2", "GPU.allocate($o0, bytes: $i1, in: .pinned)"},
      {"cudaMallocManaged/2", "GPU.allocate($o0, bytes: $i1, in: .managed)"},
      {"cudaFree/1", "GPU.free($r0)"},
      {"cudaFreeHost/1", "GPU.free($r0, in: .pinned)"},
      {"cudaMemcpy/4", "GPU.copy(to: $b0, from: $b1, bytes: $i2, $v3)"},
      {"cudaMemcpyAsync/4", "GPUStream.default.copy(to: $r0, from: $r1, bytes: $i2, $v3)"},
      {"cudaMemcpyAsync/5", "$p4.copy(to: $r0, from: $r1, bytes: $i2, $v3)"},
      {"cudaMemcpy2D/7",
       "GPU.copy(to: $r0, pitch: $i1, from: $r2, pitch: $i3, width: $i4, height: $i5, $v6)"},
      {"cudaMemset/3", "GPU.fill($r0, with: $v1, bytes: $i2)"},
      {"cudaMemsetAsync/3", "GPUStream.default.fill($r0, with: $v1, bytes: $i2)"},
      {"cudaMemsetAsync/4", "$p3.fill($r0, with: $v1, bytes: $i2)"},
      {"cudaMemcpyToSymbol/3", "$y0.write(from: $b1, bytes: $i2)"},
      {"cudaMemcpyToSymbol/4", "$y0.write(from: $b1, bytes: $i2, offset: $i3)"},
      {"cudaMemcpyToSymbol/5", "$y0.write(from: $b1, bytes: $i2, offset: $i3, $v4)"},
      {"cudaMemcpyToSymbolAsync/6", "$y0.write(from: $r1, bytes: $i2, offset: $i3, $v4, on: $v5)"},
      {"cudaMemcpyFromSymbol/3", "$y1.read(into: $b0, bytes: $i2)"},
      {"cudaMemcpyFromSymbol/4", "$y1.read(into: $b0, bytes: $i2, offset: $i3)"},
      {"cudaMemcpyFromSymbol/5", "$y1.read(into: $b0, bytes: $i2, offset: $i3, $v4)"},
      {"cudaMemcpyFromSymbolAsync/6", "$y1.read(into: $r0, bytes: $i2, offset: $i3, $v4, on: $v5)"},
      {"cudaGetLastError/0", "GPU.takeLastError()"},
      {"cudaPeekAtLastError/0", "GPU.lastError"},
      {"cudaDeviceSynchronize/0", "GPU.synchronize()"},
      {"cudaThreadSynchronize/0", "GPU.synchronize()"},
      {"cudaDeviceReset/0", "GPU.reset()"},
      {"cudaSetDevice/1", "GPU.select(device: $v0)"},
      {"cudaGetDeviceProperties/2", "GPU.getProperties($o0, device: $v1)"},
      {"cudaStreamCreate/1", "GPUStream.create($o0)"},
      {"cudaStreamCreateWithFlags/2", "GPUStream.create($o0, flags: $f1)"},
      {"cudaStreamDestroy/1", "$p0.destroy()"},
      {"cudaStreamSynchronize/1", "$p0.synchronize()"},
      {"cudaStreamQuery/1", "$p0.query()"},
      {"cudaStreamWaitEvent/2", "$p0.wait(for: $v1)"},
      {"cudaEventCreate/1", "GPUEvent.create($o0)"},
      {"cudaEventCreate/2", "GPUEvent.create($o0, flags: $f1)"},
      {"cudaEventCreateWithFlags/2", "GPUEvent.create($o0, flags: $f1)"},
      {"cudaEventDestroy/1", "$p0.destroy()"},
      {"cudaEventRecord/1", "$p0.record()"},
      {"cudaEventRecord/2", "$p0.record(on: $v1)"},
      {"cudaEventSynchronize/1", "$p0.synchronize()"},
      {"cudaEventQuery/1", "$p0.query()"},
      {"cudaEventElapsedTime/3", "$p2.elapsedTime($o0, since: $v1)"},
      // C++'s overloads of these take a typed pointer, a variable or a kernel.
      {"cudaMallocHost/3", "cudaHostAlloc($a0, $i1, $v2)"},
      {"cudaHostAlloc/3", "cudaHostAlloc($a0, $i1, $v2)"},
      {"cudaMallocManaged/3", "cudaMallocManaged($a0, $i1, $v2)"},
      {"cudaMallocAsync/3", "cudaMallocAsync($a0, $i1, $p2.handle)"},
      {"cudaMallocPitch/4", "cudaMallocPitch($a0, $c1, $i2, $i3)"},
      {"cudaHostGetDevicePointer/3", "cudaHostGetDevicePointer($a0, $r1, $v2)"},
      {"cudaGetSymbolAddress/2", "cudaGetSymbolAddress($a0, $y1.handle)"},
      {"cudaFuncSetAttribute/3", "cudaFuncSetAttribute($k0, $v1, $v2)"},
      {"cudaFuncSetCacheConfig/2", "cudaFuncSetCacheConfig($k0, $v1)"},
      {"cudaFuncGetAttributes/2", "cudaFuncGetAttributes($c0, $k1)"},
  };
  return patterns;
}

}  // namespace

/// One dimension of a grid or block. Swift's launch takes any integer, and truncates it as C does.
std::string Writer::extent(const Expr* expression) {
  const auto* conversion = dyn_cast<ImplicitCastExpr>(bare(expression));
  const bool skips = conversion && conversion->getCastKind() == CK_IntegralCast &&
                     conversion->getSubExpr()->getType()->isBuiltinType() &&
                     context_.getIntWidth(conversion->getSubExpr()->getType()) >= 32;
  return index(skips ? conversion->getSubExpr() : expression, false).text;
}

Code Writer::launch(const CUDAKernelCallExpr& launch) {
  const Launcher& launcher = module_.launcherOf(&launch);
  const CallExpr& shape = *launch.getConfig();
  std::vector<std::string> parts;
  for (const auto [position, label] : llvm::enumerate(std::array{"threadgroups: ", "threads: "})) {
    const Expr* given = shape.getArg(position);
    std::string text = value(given).text;
    const auto* made = dyn_cast<CXXConstructExpr>(bare(given));
    if (made && made->getNumArgs() == 3 && isa<CXXDefaultArgExpr>(made->getArg(1)) &&
        text.starts_with("Size(")) {
      text = text.substr(5, text.size() - 6);
    }
    parts.push_back(label + text);
  }
  if (!isa<CXXDefaultArgExpr>(shape.getArg(2))) {
    const Code bytes = asInt(shape.getArg(2));
    if (bytes.text != "0") parts.push_back("sharedBytes: " + bytes.text);
  }
  if (!isa<CXXDefaultArgExpr>(shape.getArg(3)))
    parts.push_back("on: " + value(shape.getArg(3)).text);

  std::vector<std::string> texts = {"Launch(" + join(parts) + ")"};
  for (const auto [argument, parameter] : llvm::zip(launch.arguments(), launcher.parameters)) {
    module_.requireExact(argument->getType());
    if (module_.spell(argument->getType()) != parameter.type) {
      refuse("gives a kernel a " + nameOf(argument->getType()));
    }
    texts.push_back(parameter.name + ": " + value(argument).text);
  }
  return {"Kernels." + launcher.name + "(" + join(texts) + ")"};
}

std::string Writer::cudaPlaceholder(char kind, const Expr* argument, const Call& call) {
  const Expr* plain = uncast(argument);
  if (kind == 'k') return "Kernels." + module_.launcherOf(plain).name + "Kernel.handle";
  if (kind == 'y') {
    const VarDecl* named = variableIn(plain);
    const auto symbol =
        named && isOnDevice(*named) && (plain->isGLValue() || named->getType()->isArrayType())
            ? module_.symbols.find(module_.catalog.keyOf(*named))
            : module_.symbols.end();
    if (symbol == module_.symbols.end())
      refuse("gives " + call.name() + " a symbol that is not a variable's name");
    return "Symbols." + symbol->second.name;
  }
  if (kind == 'f') {
    const Interval flags = boundsOf(argument);
    const bool forStream = call.name().starts_with("cudaStream");
    if (flags.high == 0) return "[]";
    if (flags.low == 1 && flags.high == 1) return forStream ? ".nonBlocking" : ".blockingSync";
    if (flags.low == 2 && flags.high == 2 && !forStream) return ".disableTiming";
    return ".init(rawValue: " + value(argument).text + ")";
  }
  const QualType written = pointee(plain->getType());
  const bool allocates = call.name().starts_with("cudaMalloc");
  if (allocates ? written.isNull() || !module_.spell(written).starts_with("Unsafe")
                : plain != bare(argument)) {
    refuse("gives " + call.name() + " a " + nameOf(plain->getType()));
  }
  module_.requireExact(written);
  const Expr* lvalue = addressed(plain);
  return "&" + (lvalue ? target(lvalue) : dereference(typedValue(plain), written)).text;
}

Code Writer::cudaCall(const Call& call) {
  Call given = call;
  const auto isLeftOut = [&](const Expr* argument) {
    const bool noFlags = call.name() == "cudaStreamWaitEvent" && given.arguments.size() == 3 &&
                         boundsOf(argument).high == 0;
    return isa<CXXDefaultArgExpr>(argument) || noFlags;
  };
  while (!given.arguments.empty() && isLeftOut(given.arguments.back())) given.arguments.pop_back();
  const auto found =
      cudaPatterns().find(call.name() + "/" + std::to_string(given.arguments.size()));
  if (found == cudaPatterns().end()) {
    if (!call.callee->isExternC() || !call.callee->isExternallyVisible() ||
        !isFromToolkit(*call.callee)) {
      return foreignCall(call);
    }
    return cCall(call);
  }
  const std::string_view pattern = found->second;
  if (pattern.starts_with("$p") && pattern[2] != '0' &&
      !isInvariant(call.arguments[pattern[2] - '0'], module_.catalog.effectsOf(call.whole))) {
    return cCall(call);
  }
  Code code = fill(pattern, given);
  code.discardable = !pattern.starts_with("cuda") && pattern.ends_with(')');
  return code;
}

}  // namespace smelt::translate::swift
