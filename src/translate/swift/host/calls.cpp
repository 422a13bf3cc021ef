// Calls of the user's functions, of kernels, of CUDA and of the C library.
#include "translate/swift/bridge.h"
#include "translate/swift/host/writer.h"

namespace smelt::translate::swift {

using namespace clang;

namespace {

/// Functions that Swift imports under the same names and types on every system.
constexpr std::string_view cLibrary =
    "abort abs aligned_alloc atof atoi atol atoll calloc clock clock_gettime drand48 exit fclose "
    "feof ferror fflush fgetc fgets fopen fputc fputs fread free frexp frexpf fseek ftell fwrite "
    "getchar getenv gettimeofday isalnum isalpha isatty isdigit islower isspace isupper labs llabs "
    "lrand48 malloc memcmp memcpy memmove memset modf modff perror posix_memalign putchar puts "
    "realloc remove rewind sleep srand48 strcasecmp strcat strchr strcmp strcpy strdup strlen "
    "strncasecmp strncmp strncpy strrchr strstr strtod strtof strtol strtoll strtoul strtoull time "
    "tolower toupper usleep";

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

/// The name of the typedef, if that may make Swift import an integer as another type than we do.
std::string importedAlias(QualType type) {
  const auto* alias = type->getAs<TypedefType>();
  if (!type->isIntegerType() || type->isEnumeralType()) return "";
  if (type->getAs<PredefinedSugarType>()) return "size_t";
  if (!alias) return "";
  const StringRef name = alias->getDecl()->getName();
  return isAmong(name, "int32_t uint32_t int8_t uint8_t") ? "" : name.str();
}

}  // namespace

bool isPlainAssignment(const Call& call) {
  const auto* method = dyn_cast<CXXMethodDecl>(call.callee);
  return method && call.object && !call.object->getType()->isPointerType() &&
         (method->isCopyAssignmentOperator() || method->isMoveAssignmentOperator()) &&
         !isObject(call.objectType()) && method->isTrivial();
}

Code Writer::call(const Call& call) {
  if (isa<CXXConstructorDecl>(call.callee)) return construct(call);
  if (isPlainAssignment(call)) return {assignment(call.object, call.arguments[0], nullptr, false)};
  // A pointer that a call returns may lead into one of its temporaries.
  const Saved keeps(keepsTemporaries_, keepsTemporaries_ || !pointee(call.whole->getType()).isNull());
  if (isUsers(*call.callee->getFirstDecl())) {
    const Code result = userCall(call);
    const FunctionDecl& callee = module_.catalog.definitionOf(*call.callee);
    if (returnsSelf(callee) && ignored_ != call.whole) {
      refuse("uses the result of " + nameOf(callee));
    }
    return returnsPointer(callee) ? dereference(result, call.whole->getType()) : result;
  }
  if (std::optional<Code> number = math(call)) return *number;
  const bool isFree = !isa<CXXMethodDecl>(call.callee);
  if (isFree && (isFromToolkit(*call.callee) || call.name().starts_with("cuda"))) return cudaCall(call);
  if (isFree && call.callee->isVariadic()) return formatted(call);
  if (isFree && !call.callee->isTemplateInstantiation() && isAmong(call.name(), cLibrary)) return cCall(call);
  return libraryCall(call);
}

Code Writer::made(const Expr* initial) {
  const Saved adopted(adopted_, bare(initial));
  return value(initial);
}

Code Writer::construct(const Call& call) {
  const auto& construction = *cast<CXXConstructExpr>(call.whole);
  const CXXConstructorDecl& constructor = *construction.getConstructor();
  const QualType type = construction.getType();
  const std::string spelled = module_.spell(type);
  if (constructor.isCopyOrMoveConstructor()) {
    if (construction.isElidable() && adopted_ == &construction) return made(call.arguments[0]);
    if (construction.isElidable() || !isObject(type)) return value(call.arguments[0]);
  }
  if (constructor.isDefaultConstructor() && constructor.isTrivial()) {
    if (!isObject(type)) return module_.zero(type);
    module_.mark(Mark::Blank, *constructor.getParent());
    return {unhidden(spelled) + "()"};
  }
  if (spelled == "Size" && constructor.getNumParams() == 3) {
    std::vector<std::string> extents;
    for (const Expr* extent : call.arguments) {
      if (!isa<CXXDefaultArgExpr>(extent)) extents.push_back(this->extent(extent));
    }
    return {"Size(" + (extents.empty() ? "1" : join(extents)) + ")"};
  }
  if (!isUsers(constructor)) return libraryCall(call);
  if (const Reason* reason = module_.whyOpaque(*constructor.getParent())) {
    refuse("makes a " + nameOf(type) + ", which " + reason->what);
  }
  return userCall(call);
}

/// One dimension of a grid or block. Swift's launch takes any integer, and truncates it as C does.
std::string Writer::extent(const Expr* expression) {
  const auto* conversion = dyn_cast<ImplicitCastExpr>(bare(expression));
  const bool skips = conversion && conversion->getCastKind() == CK_IntegralCast &&
                     conversion->getSubExpr()->getType()->isBuiltinType() &&
                     context_.getIntWidth(conversion->getSubExpr()->getType()) >= 32;
  return index(skips ? conversion->getSubExpr() : expression, false).text;
}

bool Writer::canBorrow(const Expr* lvalue, const Effects& effects,
                       std::set<const VarDecl*>& borrowed) {
  const Root root = rootOf(lvalue);
  if (root.unknown || root.temporary) return false;
  if (root.isLocal() && module_.has(Mark::Captured, *root.variable)) return false;
  // Null stands for all that has no name of its own, of which one part may be borrowed at a time.
  if (isPrivate(root)) return borrowed.insert(root.variable).second;
  return !effects.reached.overlaps(lvalue->getType()) && borrowed.insert(nullptr).second;
}

Code Writer::closure(const Expr* expression, const std::string& name) {
  const Expr* inner = bare(expression);
  if (const auto* copy = dyn_cast<CXXConstructExpr>(inner)) return closure(copy->getArg(0), name);
  if (const auto* lambda = dyn_cast<LambdaExpr>(inner)) {
    if (!function_ || expansion_) refuse("has a lambda outside a function");
    const std::string own = declareName(name.empty() ? "body" : name);
    const std::string definition = localFunction(*lambda, own);
    prelude_ += definition;
    module_.spell(expression->getType());
    return {own};
  }
  const VarDecl* named = variableIn(inner);
  if (!named || !named->hasLocalStorage()) refuse("uses a lambda from outside the function");
  return variable(*named);
}

std::vector<Code> Writer::arguments(const Call& call, const FunctionDecl& callee,
                                    std::set<const VarDecl*>& borrowed) {
  if (callee.isVariadic()) refuse("calls the variadic function " + nameOf(callee));
  const bool stays = module_.whyCxx(callee) || !callee.hasBody();
  const bool types = !isLambdaCall(callee) && module_.isOverloaded(callee);
  const Effects all = module_.catalog.effectsOf(call.whole);
  const Effects inner = stays ? Effects() : module_.catalog.effectsOf(callee);
  std::vector<Code> codes;
  for (const auto [argument, parameter] : llvm::zip(call.arguments, callee.parameters())) {
    const QualType type = parameter->getType();
    if (module_.spell(type).starts_with('(')) {
      if (!borrowed.empty()) refuse("passes a lambda along with something that it may change");
      borrowed.insert(nullptr);
      codes.push_back(closure(argument, parameter->getNameAsString()));
      continue;
    }
    const bool shares = type->isReferenceType() && !isObject(type) && !type.getNonReferenceType()->isArrayType();
    // Swift's parameters are either copies or exclusive. C++'s references need be neither.
    if (shares && (isMutableReference(type) ? !canBorrow(argument, inner, borrowed) : mayChange(argument, all))) {
      if (stays) refuse("passes " + nameOf(callee) + " a reference that has another name too");
      module_.mark(Mark::Pinned, *parameter);
    }
    const Passing passing = passingOf(*parameter);
    const VarDecl* whose = rootOf(argument).variable;
    if (passing == Passing::Pointer && whose && call.object && rootOf(call.object).variable == whose &&
        !isObject(call.objectType())) {
      refuse("passes " + nameOf(*whose) + " to one of its own methods");
    }
    if (passing == Passing::Pointer || type.getNonReferenceType()->isArrayType()) {
      codes.push_back(address(argument));
    } else if (passing == Passing::Inout) {
      codes.push_back({"&" + target(argument).text});
    } else if (!types && type->isVoidPointerType()) {
      codes.push_back({rawArgument(argument)});
    } else {
      codes.push_back(types ? typedValue(argument) : value(argument));
    }
  }
  return codes;
}

/// What precedes a method's name.
std::string Writer::receiver(const Call& call, const FunctionDecl& callee, const std::string& name,
                             std::set<const VarDecl*>& borrowed) {
  const Expr* object = call.object;
  if (isObject(call.objectType())) return owner(object, name);
  const bool stays = module_.whyCxx(callee) || !callee.hasBody();
  const bool constant = cast<CXXMethodDecl>(callee).isConst();
  const bool writes = stays ? !constant : module_.has(Mark::Written, callee);
  const Effects& effects = module_.catalog.effectsOf(callee);
  bool safe = true;
  if (isa<CXXThisExpr>(bare(object))) {
    if (writes) module_.mark(Mark::Written, *outermost_);
    if (writes) borrowed.insert(nullptr);
  } else if (object->getType()->isPointerType()) {
    safe = !(constant ? effects.written : effects.reached).overlaps(call.objectType());
    if (writes) borrowed.insert(nullptr);
  } else if (constant) {
    safe = !mayChange(object, module_.catalog.effectsOf(call.whole));
  } else {
    safe = isTemporary(object) || canBorrow(object, effects, borrowed);
  }
  if (!safe) refuse("calls " + nameOf(callee) + " on a struct that has another name too");
  if (!writes || object->getType()->isPointerType()) return owner(object, name);
  return isTemporary(object) ? address(object).text + ".pointee." : target(object).receiver() + ".";
}

void Writer::requireCallable(const FunctionDecl& callee) {
  const Reason* reason = module_.whyCxx(callee);
  if (reason || !callee.hasBody()) {
    try {
      module_.crossing(callee);
    } catch (const Unsupported& refusal) {
      const std::string why = reason && callee.isImplicit() ? reason->what : refusal.what;
      refuse("calls " + nameOf(callee) + ", which stays C++ and " + why);
    }
  }
  if (module_.throws(callee)) noteThrow();
  module_.draft.called.insert(module_.catalog.keyOf(callee));
}

Code Writer::userCall(const Call& call) {
  const FunctionDecl& callee = module_.catalog.definitionOf(*call.callee);
  const auto* method = dyn_cast<CXXMethodDecl>(&callee);
  if (isa<CXXDestructorDecl>(callee)) refuse("calls a destructor");
  std::set<const VarDecl*> borrowed;
  std::string head;
  std::string name;
  if (isLambdaCall(callee)) {
    if (!call.object || isa<CXXConversionDecl>(callee)) refuse("makes a pointer of a lambda");
    head = closure(call.object, "").text;
    if (module_.has(Mark::Throws, callee)) noteThrow();
  } else {
    requireCallable(callee);
    name = module_.require(callee);
    if (isa<CXXConstructorDecl>(callee)) {
      head = delegated_ == call.whole ? "self.init" : unhidden(module_.spell(call.whole->getType()));
    } else if (method && method->isStatic()) {
      head = unhidden(module_.spell(context_.getCanonicalTagType(method->getParent()))) + "." + name;
    } else {
      head = method ? receiver(call, callee, name, borrowed) + name : unhidden(name);
    }
  }
  const std::vector<Code> codes = arguments(call, callee, borrowed);
  if (!swiftOperator(callee).empty()) return infix(codes[0], name, codes[1]);
  std::vector<std::string> texts;
  for (const Code& code : codes) texts.push_back(code.text);
  if (isa<CXXConstructorDecl>(callee) && name != "_") texts[0].insert(0, name + ": ");
  return {.text = head + "(" + join(texts) + ")", .discardable = returnsSelf(callee)};
}

Code Writer::defaultValue(QualType type) {
  const CXXRecordDecl* record = type->getAsCXXRecordDecl();
  if (!libraryClass(type).empty() && isObject(type)) {
    requireDuplicable(type);
    return {module_.spell(type) + "()"};
  }
  if (!record || !isUsers(*record) || (record->hasTrivialDefaultConstructor() && !isObject(type))) {
    return module_.spell(type) == "Size" ? Code{"Size(1)"} : module_.zero(type);
  }
  for (const CXXConstructorDecl* constructor : record->ctors()) {
    if (constructor->getNumParams() != 0 || !constructor->hasBody() || isObject(type)) continue;
    // One value is made and then repeated, so making it must do nothing else.
    const FunctionDecl& callee = module_.catalog.definitionOf(*constructor);
    const Effects& effects = module_.catalog.effectsOf(callee);
    if (effects.acts || effects.ends || !effects.reached.empty()) break;
    requireCallable(callee);
    module_.require(callee);
    return {module_.spell(type) + "()"};
  }
  refuse("makes many of " + nameOf(type) + " at once");
}

Code Writer::creation(const CXXNewExpr& creation) {
  const QualType type = creation.getAllocatedType();
  const Expr* initial = creation.getInitializer();
  if (creation.getNumPlacementArgs() != 0 || isUsers(*creation.getOperatorNew())) {
    refuse("has an operator new of its own");
  }
  if (isObject(type) && !creation.isArray()) return made(initial);
  if (isObject(innermost(type))) refuse("has an array of " + nameOf(innermost(type)));
  const std::string start = "UnsafeMutablePointer<" + module_.spellNested(innermost(type)) + ">.array(count: ";
  if (!creation.isArray()) return {start + "1" + (initial ? ", [" + value(initial).text + "])" : ")")};
  Code count = asInt(*creation.getArraySize());
  if (type->isArrayType()) count = infix(count, "*", literal(std::to_string(elementCount(type))));
  const auto* list = dyn_cast_or_null<InitListExpr>(initial);
  const std::string given = list ? ", " + elementList(list->getType(), list) : "";
  const bool fills = innermost(type)->isRecordType();
  return {start + count.text + (fills ? ", repeating: " + defaultValue(innermost(type)).text : "") + given + ")"};
}

std::string Writer::removal(const CXXDeleteExpr& deletion) {
  const QualType type = deletion.getDestroyedType();
  if (isUsers(*deletion.getOperatorDelete())) refuse("has an operator delete of its own");
  const std::string pointer = attempt([&] { return typedValue(deletion.getArgument()).text; });
  if (!isObject(type)) return unhidden("free", "MetalCompute") + "(" + pointer + ")\n";
  // Swift frees an object once nothing refers to it.
  if (hasUserDestructor(type)) return "(" + pointer + " as " + module_.spell(type) + "?)?.destroy()\n";
  return "_ = " + pointer + "\n";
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
  if (!isa<CXXDefaultArgExpr>(shape.getArg(3))) parts.push_back("on: " + value(shape.getArg(3)).text);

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

Code Writer::cudaCall(const Call& call) {
  Call given = call;
  const auto isLeftOut = [&](const Expr* argument) {
    const bool noFlags = call.name() == "cudaStreamWaitEvent" && given.arguments.size() == 3 &&
                         boundsOf(argument).high == 0;
    return isa<CXXDefaultArgExpr>(argument) || noFlags;
  };
  while (!given.arguments.empty() && isLeftOut(given.arguments.back())) given.arguments.pop_back();
  const auto found = cudaPatterns().find(call.name() + "/" + std::to_string(given.arguments.size()));
  if (found == cudaPatterns().end()) {
    if (!call.callee->isExternC() || !call.callee->isExternallyVisible() || !isFromToolkit(*call.callee)) {
      refuse("calls " + call.name());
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

/// The address of a variable that the callee only uses until it returns: Swift's own `&`.
std::optional<std::string> Writer::lent(const Call& call, const Expr* pointer) {
  const Expr* lvalue = addressed(uncast(pointer));
  const VarDecl* named = lvalue && isa<DeclRefExpr>(lvalue) ? variableIn(lvalue) : nullptr;
  if (!named || !named->hasLocalStorage() || named->getType()->isReferenceType() ||
      named->getType()->isArrayType() || !module_.isExact(named->getType())) {
    return std::nullopt;
  }
  const auto lendsToo = [&](const Expr* other) {
    const Expr* part = addressed(uncast(other));
    return other != pointer && part && rootOf(part).variable == named;
  };
  if (llvm::any_of(call.arguments, lendsToo)) return std::nullopt;
  return "&" + target(lvalue).text;
}

/// Swift converts a typed pointer to a raw one by itself, as an argument.
std::string Writer::rawArgument(const Expr* pointer) {
  const Expr* plain = uncast(pointer);
  module_.requireExact(plain->getType());
  if (!module_.spell(plain->getType()).starts_with("Unsafe")) return value(pointer).text;
  const Code code = value(plain);
  return code.text == "nil" ? code.text : typed(code, module_.spell(plain->getType())).text;
}

std::string Writer::cArgument(const Call& call, size_t position) {
  const Expr* argument = call.arguments[position];
  const QualType type = call.callee->getParamDecl(position)->getType();
  const std::string name = call.name();
  if (const std::string alias = importedAlias(type); !alias.empty()) {
    if (alias == "size_t") return asInt(argument).text;
    return ".init(truncatingIfNeeded: " + typedValue(argument).text + ")";
  }
  if (!handleName(type).empty()) return value(argument).receiver() + ".handle";
  if (type->isReferenceType()) refuse("calls " + name);
  const QualType target = pointee(type);
  if (target.isNull()) return (name == "abs" ? typedValue(argument) : value(argument)).text;
  if (argument->isNullPointerConstant(const_cast<ASTContext&>(context_), Expr::NPC_NeverValueDependent) ||
      (isa<CastExpr>(bare(argument)) && cast<CastExpr>(bare(argument))->getCastKind() == CK_NullToPointer)) {
    return "nil";
  }

  const std::string alias = importedAlias(target);
  if (alias == "size_t" || !handleName(target).empty()) {
    return "reinterpret(" + value(argument).text + (alias.empty() ? ", as: OpaquePointer?.self)" : ", as: Int.self)");
  }
  if ((!alias.empty() && alias != "time_t") || (target->isPointerType() && pointee(target).isConstQualified())) {
    refuse("gives " + name + " a " + nameOf(type));
  }
  const bool keeps = StringRef(name).contains("Async") || StringRef(name).contains("Register") ||
                     StringRef(name).contains("Graph") || StringRef(name).contains("Set") ||
                     (call.whole->getType()->isPointerType() && ignored_ != call.whole);
  const bool matches = target->isVoidType() || uncast(argument) == bare(argument);
  if (!keeps && matches) {
    if (std::optional<std::string> borrowed = lent(call, argument)) return *borrowed;
  }
  const Code code = call.whole->getType()->isPointerType() ? typedValue(argument) : value(argument);
  if (target->isVoidType() && !value(uncast(argument)).optional) return rawArgument(argument);
  // Whether a parameter may be null differs from one system's headers to another's.
  return code.optional ? code.within(Binding::Postfix) + ".unchecked" : code.text;
}

Code Writer::cCall(const Call& call) {
  std::vector<std::string> texts;
  for (size_t i = 0; i < call.arguments.size(); ++i) texts.push_back(cArgument(call, i));
  const QualType type = call.callee->getReturnType();
  const Code code = {.text = unhidden(call.name(), "MetalCompute") + "(" + join(texts) + ")",
                     .discardable = !isFromToolkit(*call.callee)};
  if (ignored_ == call.whole) return code;
  if (!importedAlias(type).empty()) return applied(module_.spell(type), {"truncatingIfNeeded: " + code.text});
  const std::string spelled = module_.spell(type);
  if (!type->isPointerType() || !spelled.starts_with("Unsafe")) return code;
  if (pointee(type)->isVoidType()) return {.text = code.text, .optional = true};
  return {"reinterpret(" + code.text + ", as: " + module_.spellNested(pointee(type)) + ".self)"};
}

/// An argument of printf or of a stream, where any kind of string does for a C string.
std::string Writer::printable(const Expr* expression) {
  const std::optional<Call> call = asCall(*bare(expression));
  if (call && !isUsers(*call->callee) && (!expansion_ || macroWrote(*call->whole))) {
    const std::string name = call->name();
    if (name == "c_str" && isAmong(libraryClass(call->object->getType()), "string path")) return value(call->object).text;
    if (name == "what" && variableIn(call->object)) return value(call->object->IgnoreParenImpCasts()).text + ".what";
    if (isAmong(name, "cudaGetErrorString cudaGetErrorName")) {
      return typedValue(call->arguments[0]).receiver() + (name.ends_with("Name") ? ".name" : ".message");
    }
  }
  const Code code = value(expression);
  const bool isLiteral = code.untyped && code.weight == 0 && code.text.starts_with('"');
  return isLiteral ? code.text : typed(code, module_.spell(expression->getType())).text;
}

/// printf, scanf and their relatives.
Code Writer::formatted(const Call& call) {
  const std::string name = call.name();
  if (!isAmong(name, "printf fprintf sprintf snprintf scanf fscanf sscanf")) refuse("calls " + name);
  std::vector<std::string> texts;
  for (const auto [position, argument] : llvm::enumerate(call.arguments)) {
    const QualType type = argument->getType();
    if (position < call.callee->getNumParams()) {
      texts.push_back((type->isIntegerType() ? asInt(argument) : value(argument)).text);
      continue;
    }
    // The support library promotes a float itself.
    const Expr* given = argument;
    const auto* promotion = dyn_cast<ImplicitCastExpr>(argument);
    if (promotion && promotion->getCastKind() == CK_FloatingCast) given = promotion->getSubExpr();
    const bool fits = type->isArithmeticType() || module_.spell(type).starts_with("Unsafe");
    if (!fits || type->isEnumeralType()) refuse("gives " + name + " a " + nameOf(type));
    texts.push_back(printable(given));
  }
  return {.text = unhidden(name, "MetalCompute") + "(" + join(texts) + ")", .discardable = true};
}

std::optional<Code> Writer::math(const Call& call) {
  const QualType type = call.whole->getType();
  std::string name = call.name();
  if (isa<CXXMethodDecl>(call.callee) || !type->isArithmeticType() || call.arguments.empty()) return std::nullopt;
  const Expr* first = call.arguments[0];
  const QualType given = first->getType();
  const auto as = [&](const Expr* argument, QualType wanted) {
    return typed(converted(typedValue(argument), argument->getType(), wanted), module_.spell(wanted)).text;
  };
  if (name == "__builtin_expect") return value(first);
  if (name.starts_with("__builtin_")) name.erase(0, 10);
  static const std::map<std::string, std::string> tests = {
      {"isnan", ".isNaN"}, {"isinf", ".isInfinite"}, {"isfinite", ".isFinite"}};
  if (tests.contains(name) && given->isFloatingType()) {
    return converted({typedValue(first).receiver() + tests.at(name)}, context_.BoolTy, type);
  }
  if (isAmong(name, "min max") && call.arguments.size() == 2) {
    const bool cuda = !call.callee->isInStdNamespace();
    if (!type->isFloatingType() || !cuda) {
      // Swift's max differs from C++'s in which of two zeros it picks.
      const std::string function = type->isFloatingType() && name == "max" ? unhidden("larger", "MetalCompute") : unhidden(name, "Swift");
      const std::string a = as(first, type);
      return Code{.text = function + "(" + a + ", " + as(call.arguments[1], type) + ")", .weight = 1};
    }
    name.insert(0, "f");
  }
  if (name == "abs" && !type->isFloatingType()) return applied(unhidden(name, "Swift"), typedValue(first));
  if (name == "abs") name = "fabs";
  if (!isMathFunction(name)) name.pop_back();
  if (!isMathFunction(name) || (name.size() < call.name().size() && !call.name().ends_with(name + "f") && !call.name().ends_with(name))) {
    return std::nullopt;
  }
  const QualType real = type->isFloatingType() ? type : given->isFloatingType() ? given : context_.DoubleTy;
  std::vector<std::string> texts;
  for (const Expr* argument : call.arguments) {
    texts.push_back(as(argument, name == "ldexp" && argument != first ? context_.IntTy : real));
  }
  if (module_.spell(real) == "Float") name += "f";
  return Code{unhidden(name, "MetalCompute") + "(" + join(texts) + ")"};
}

}  // namespace smelt::translate::swift
