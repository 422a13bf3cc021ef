// Decides which of the program's functions and variables are Swift.
#include "translate/swift/host/host.h"

#include <llvm/ADT/SetVector.h>

#include "translate/swift/host/writer.h"

namespace smelt::translate::swift {

using namespace clang;

namespace {

std::vector<const ASTContext*> contextsOf(const Program& program) {
  std::vector<const ASTContext*> contexts;
  contexts.reserve(program.units.size());
  for (const Unit& unit : program.units) contexts.push_back(&unit.source->host().context());
  return contexts;
}

/// A function that the user wrote out, and that the report therefore accounts for.
bool isWritten(const NamedDecl& declaration) {
  const auto* function = dyn_cast<FunctionDecl>(&declaration);
  return function && isUsers(*function) && function->hasBody() && !function->isDefaulted() &&
         !isLambdaCall(*function);
}

const RecordDecl* parentOf(const NamedDecl& declaration) {
  const auto* method = dyn_cast<CXXMethodDecl>(&declaration);
  return method ? method->getParent() : nullptr;
}

class Translator {
 public:
  Translator(const Program& program, const DeviceCode& device, Bridge& bridge)
      : module_(program, contextsOf(program)), device_(device), bridge_(bridge) {}

  HostCode run();

 private:
  bool isOffered(const NamedDecl& declaration) const;
  void survey();
  void round();
  std::string launcherType(QualType type);
  void nameLaunchers();
  void write(const NamedDecl& declaration);
  void divide();
  void keepInCxx(const NamedDecl& declaration);
  bool canForward(const FunctionDecl& function);
  void shareStreams();
  void report();

  Module module_;
  const DeviceCode& device_;
  Bridge& bridge_;
  HostCode code_;
  /// All that the program's roots lead to, in the order of discovery.
  llvm::SetVector<const NamedDecl*> reachable_;
  /// The Swift functions that C++ calls.
  llvm::SetVector<const FunctionDecl*> forwarded_;
  /// What C++ needs its own definition of.
  std::set<const NamedDecl*> inCxx_;
};

/// Whether a library has it for its users, even if the library itself has no use for it.
bool Translator::isOffered(const NamedDecl& declaration) const {
  const auto* variable = dyn_cast<VarDecl>(&declaration);
  return module_.exports(declaration) && declaration.isExternallyVisible() &&
         (variable ? variable->isFileVarDecl() : isWritten(declaration));
}

void Translator::survey() {
  reachable_.insert(module_.catalog.roots().begin(), module_.catalog.roots().end());
  for (size_t i = 0; i < reachable_.size(); ++i) {
    const std::vector<const NamedDecl*>& uses = module_.catalog.usesOf(*reachable_[i]);
    reachable_.insert(uses.begin(), uses.end());
  }
  for (const NamedDecl* declaration : reachable_) {
    if (!isUsers(*declaration)) continue;
    const auto* function = dyn_cast<FunctionDecl>(declaration);
    const auto keep = [&](std::string why) {
      module_.keepCxx(*declaration, {module_.placeOf(*declaration), std::move(why)});
    };
    if (function) {
      // A library's users may catch what it throws.
      module_.catches |=
          anyNode(function->getBody(), llvm::IsaPred<CXXTryStmt>) ||
          (module_.isLibrary && anyNode(function->getBody(), llvm::IsaPred<CXXThrowExpr>));
    } else if (const auto* variable = dyn_cast<VarDecl>(declaration);
               variable && isOffered(*variable) && !variable->getType().isConstQualified()) {
      module_.mark(Mark::Written, *variable);
    }
    if (!declaration->getLangOpts().CPlusPlus) keep("is in a C file");
    const bool repeated =
        function && (function->isInlined() || function->isTemplateInstantiation());
    if (bridge_.isPrecompiled(declaration->getASTContext()) && !repeated) {
      keep("is in a file that is precompiled");
    }
    if (declaration->hasAttr<ConstructorAttr>() || declaration->hasAttr<DestructorAttr>()) {
      keep("runs outside main");
    }
    if (function && function->isMain()) {
      if (const auto obstacle = Bridge::obstacleToMoving(*function))
        keep("cannot be replaced: " + *obstacle);
    }
  }
}

/// Every kernel has a launcher, if need be with mere bytes for a parameter.
std::string Translator::launcherType(QualType type) {
  try {
    module_.requireExact(type);
    return module_.spell(type);
  } catch (const Unsupported&) {
    if (type->isPointerType()) return "UnsafeMutableRawPointer!";
  }
  return "";
}

void Translator::nameLaunchers() {
  code_.launchers.clear();
  code_.symbols.clear();
  const auto spell = [&](const ValueDecl& declaration, QualType type) {
    if (std::string spelled = launcherType(type); !spelled.empty()) return spelled;
    const ASTContext& context = declaration.getASTContext();
    const uint64_t size =
        type->isIncompleteType() ? 1 : context.getTypeSizeInChars(type).getQuantity();
    module_.draft.fixedArrays.insert(size);
    return fixedArrayName(size) + "<UInt8>";
  };
  for (const DeviceCode::Kernel& kernel : device_.kernels) {
    Launcher launcher = {.name = identifier(kernel.name)};
    std::set<std::string> taken = {"launch", "arguments"};
    for (const ParmVarDecl* parameter : kernel.function->parameters()) {
      const std::string name =
          identifier(parameter->getIdentifier() ? parameter->getName() : "unnamed");
      launcher.parameters.push_back(
          {*taken.insert(unusedName(name, taken)).first, spell(*parameter, parameter->getType())});
    }
    module_.launchers[module_.catalog.keyOf(*kernel.function)] = launcher;
    code_.launchers.push_back(std::move(launcher));
  }
  std::set<std::string> taken;
  module_.symbols.clear();
  for (const VarDecl* variable : device_.variables) {
    const auto [entry, isNew] = module_.symbols.try_emplace(module_.catalog.keyOf(*variable));
    if (isNew) {
      std::string type = launcherType(innermost(variable->getType()));
      if (type.empty()) type = "UInt8";
      if (type.ends_with('!')) type.back() = '?';
      entry->second = {*taken.insert(unusedName(identifier(variable->getName()), taken)).first,
                       type};
    }
    code_.symbols.push_back(entry->second);
  }
}

void Translator::write(const NamedDecl& declaration) {
  Writer writer(module_, declaration);
  std::string text;
  try {
    if (const auto* function = dyn_cast<FunctionDecl>(&declaration)) {
      const bool stays = module_.staysCxx(*function);
      text = stays ? writer.import(*function) : writer.function(*function);
    } else if (const auto* variable = dyn_cast<VarDecl>(&declaration)) {
      text = writer.global(*variable);
    } else if (const auto* enumeration = dyn_cast<EnumDecl>(&declaration)) {
      text = writer.enumeration(*enumeration);
    } else if (const auto* constant = dyn_cast<EnumConstantDecl>(&declaration)) {
      text = writer.enumerator(*constant);
    } else {
      writer.prepare(cast<RecordDecl>(declaration));
      return;
    }
  } catch (const Unsupported& refusal) {
    module_.keepCxx(declaration, {writer.place(), refusal.what});
    return;
  }
  // The comment on a function is often at its declaration, in a header.
  const auto* first = cast<NamedDecl>(declaration.getCanonicalDecl());
  std::string commented = module_.withComments(declaration, text);
  if (commented == text) commented = module_.withComments(*first, text);
  const RecordDecl* parent = parentOf(declaration);
  module_.draft.items[module_.catalog.keyOf(declaration)] = {
      isUsers(declaration) ? module_.placeOf(parent ? *first : declaration) : Place(), commented,
      parent ? module_.catalog.keyOf(*parent) : ""};
}

void Translator::round() {
  module_.changed = false;
  module_.draft = {};
  nameLaunchers();
  for (const NamedDecl* declaration : reachable_) {
    const auto* variable = dyn_cast<VarDecl>(declaration);
    // A global that nothing uses still matters if making or destroying it runs code.
    const bool runs =
        variable && isUsers(*variable) && variable->getInit() &&
        (!variable->hasConstantInitialization() || hasUserDestructor(variable->getType()));
    const bool isOwn = !module_.whyCxx(*declaration) && (runs || isWritten(*declaration));
    if (!isOwn && !isOffered(*declaration)) continue;
    if (!variable && isOffered(*declaration))
      module_.draft.called.insert(module_.catalog.keyOf(*declaration));
    try {
      module_.require(*declaration);
    } catch (const Unsupported& refusal) {
      module_.keepCxx(*declaration, {module_.placeOf(*declaration), refusal.what});
    }
  }
  for (std::deque<const NamedDecl*>& wanted = module_.draft.wanted; !wanted.empty();
       wanted.pop_front()) {
    write(*wanted.front());
  }
}

bool Translator::canForward(const FunctionDecl& function) {
  try {
    Writer(module_, function).forward(function);
    return true;
  } catch (const Unsupported& refusal) {
    if (!module_.draft.called.contains(module_.catalog.keyOf(function))) {
      module_.keepCxx(function,
                      {module_.placeOf(function), "is called only by C++, and " + refusal.what});
    }
    return false;
  }
}

/// Follows what C++ uses, as far as a function that can be called in Swift instead.
void Translator::keepInCxx(const NamedDecl& declaration) {
  const auto* function = dyn_cast<FunctionDecl>(&declaration);
  if (inCxx_.contains(&declaration) || (function && forwarded_.contains(function))) return;
  const bool offered =
      isUsers(declaration) && (!function || (function->hasBody() && !function->isInlined()));
  if (offered && (function || !cast<VarDecl>(declaration).getType().isConstQualified() ||
                  declaration.isExternallyVisible())) {
    code_.cxxUnits.insert(&declaration.getASTContext());
  }
  if (!module_.whyCxx(declaration)) {
    if (isWritten(declaration) && canForward(*function)) {
      forwarded_.insert(function);
      return;
    }
    if (!function && isUsers(declaration) &&
        !cast<VarDecl>(declaration).getType().isConstant(declaration.getASTContext())) {
      module_.keepCxx(declaration, {module_.placeOf(declaration), "is shared with C++"});
    }
  }
  inCxx_.insert(&declaration);
  for (const NamedDecl* use : module_.catalog.usesOf(declaration)) keepInCxx(*use);
}

/// C++ and Swift each have their own std::cout, which shows once its format is changed.
void Translator::shareStreams() {
  const auto isStream = [](const NamedDecl* use) {
    return !isUsers(*use) && isAmong(use->getNameAsString(), "cout cerr clog");
  };
  const auto formats = [](const NamedDecl* use) {
    const std::string name = use->getNameAsString();
    return (isManipulator(name) && !isAmong(name, "endl flush")) ||
           isAmong(name, "setprecision setfill setw precision setf flags sync_with_stdio rdbuf");
  };
  const auto usesAny = [&](const NamedDecl* user, auto test) {
    return isUsers(*user) && llvm::any_of(module_.catalog.usesOf(*user), test);
  };
  if (llvm::none_of(inCxx_, isStream) ||
      llvm::none_of(reachable_, [&](const NamedDecl* user) { return usesAny(user, formats); })) {
    return;
  }
  for (const NamedDecl* user : reachable_) {
    if (isWritten(*user) && usesAny(user, isStream)) {
      module_.keepCxx(*user,
                      {module_.placeOf(*user), "shares the format of a standard stream with C++"});
    }
  }
}

void Translator::divide() {
  inCxx_.clear();
  forwarded_.clear();
  code_.cxxUnits.clear();
  for (const auto& [key, declaration] : module_.draft.required) {
    const auto* function = dyn_cast<FunctionDecl>(declaration);
    if (function ? module_.staysCxx(*function)
                 : isa<VarDecl>(declaration) && module_.whyCxx(*declaration)) {
      keepInCxx(*declaration);
      code_.cxxUnits.insert(&declaration->getASTContext());
    }
  }
  // A unit that is compiled at all must have what its unchanged definitions call.
  for (size_t units = SIZE_MAX; units != code_.cxxUnits.size();) {
    units = code_.cxxUnits.size();
    for (const NamedDecl* root : module_.catalog.roots()) {
      const auto* function = dyn_cast<FunctionDecl>(root);
      const bool compiled = code_.cxxUnits.contains(&root->getASTContext());
      if (module_.whyCxx(*root) || (compiled && function && !isMovable(*function))) {
        keepInCxx(*root);
      } else if (compiled && !function) {
        for (const NamedDecl* use : module_.catalog.usesOf(*root)) keepInCxx(*use);
      }
    }
  }
  shareStreams();
}

void Translator::report() {
  for (const auto& [key, declaration] : module_.draft.required) {
    if (!isa<FunctionDecl>(declaration) || isUsers(*declaration)) continue;
    const auto calls = [&](const NamedDecl* user) {
      return isWritten(*user) && llvm::is_contained(module_.catalog.usesOf(*user), declaration);
    };
    for (const NamedDecl* user : llvm::make_filter_range(reachable_, calls)) {
      code_.findings.push_back({module_.placeOf(*user), Finding::Kind::Emulated,
                                nameOf(*declaration),
                                "has no counterpart in Swift, which calls it in C++"});
    }
  }
  for (const NamedDecl* declaration : reachable_) {
    const Reason* reason = module_.whyCxx(*declaration);
    const bool isVariable = isa<VarDecl>(declaration) && isUsers(*declaration);
    if (!isWritten(*declaration) && !(isVariable && reason)) continue;
    Finding finding = {module_.placeOf(*declaration), Finding::Kind::Mapped, nameOf(*declaration),
                       "is Swift"};
    if (reason) {
      finding = {reason->place, Finding::Kind::Emulated, finding.subject,
                 "stays C++, because it " + reason->what};
    } else if (inCxx_.contains(declaration)) {
      finding.message += ", and C++ keeps a copy for its own calls";
    }
    code_.findings.push_back(std::move(finding));
  }
}

HostCode Translator::run() {
  survey();
  do {
    round();
    if (!module_.changed) divide();
  } while (module_.changed);

  module_.bridge = &bridge_;
  round();
  for (const FunctionDecl* function : forwarded_) Writer(module_, *function).forward(*function);
  for (const NamedDecl* declaration : reachable_) {
    const auto* function = dyn_cast<FunctionDecl>(declaration);
    if (isWritten(*declaration) && !inCxx_.contains(function) && !forwarded_.contains(function) &&
        !module_.whyCxx(*function) && isMovable(*function)) {
      bridge_.moveToSwift(*function);
    }
  }
  const FunctionDecl* main = nullptr;
  for (const NamedDecl* root : module_.catalog.roots()) {
    const auto* function = dyn_cast<FunctionDecl>(root);
    if (function && function->isMain() && !module_.whyCxx(*function)) main = function;
  }
  code_.hasMain = main != nullptr;
  code_.isPublic = module_.isLibrary;
  code_.files = assemble(module_, main);
  report();
  return std::move(code_);
}

}  // namespace

HostCode translateHost(const Program& program, const DeviceCode& device, Bridge& bridge) {
  return Translator(program, device, bridge).run();
}

}  // namespace smelt::translate::swift
