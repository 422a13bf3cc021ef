#include "translate/objc/adapter.h"

#include <clang/Lex/Lexer.h>
#include <clang/Lex/PreprocessingRecord.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Sema.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Regex.h>

#include "compiler/frontend/clang_arguments.h"
#include "translate/objc/editor.h"

namespace smelt::translate::objc {

using clang::SourceLocation;
using llvm::StringRef;
using Paths = std::map<std::string, std::string>;

namespace {

std::vector<SourceLocation> spellingsOf(SourceLocation any, const clang::SourceManager& sources) {
  std::vector<SourceLocation> all = {sources.getSpellingLoc(any)};
  while (any.isMacroID()) {
    if (sources.isMacroArgExpansion(any)) {
      llvm::append_range(all, spellingsOf(sources.getImmediateSpellingLoc(any), sources));
    }
    any = sources.getImmediateExpansionRange(any).getBegin();
    all.push_back(sources.getSpellingLoc(any));
  }
  return all;
}

/// The directives in `text`, if the code that follows may need them.
std::string lastingDirectives(StringRef text) {
  static const llvm::Regex lasting("^[ \t]*#[ \t]*(define|undef)", llvm::Regex::Newline);
  static const llvm::Regex kept("^[ \t]*#[ \t]*(define|undef|if|el|endif)");
  if (!lasting.match(text)) return "";
  std::string directives;
  bool continues = false;
  for (const StringRef line : llvm::split(text, '\n')) {
    if (!continues && !kept.match(line)) continue;
    directives += line.str() + "\n";
    continues = line.ends_with('\\');
  }
  return directives;
}

SourceLocation startOf(const clang::Decl& declaration, const clang::SourceManager& sources) {
  SourceLocation start = sources.getExpansionLoc(declaration.getBeginLoc());
  const auto consider = [&](SourceLocation other) {
    other = sources.getExpansionLoc(other);
    if (other.isValid() && sources.isWrittenInSameFile(start, other))
      start = std::min(start, other);
  };
  if (const auto* pattern = declaration.getDescribedTemplate()) consider(pattern->getBeginLoc());
  const auto* linkage = llvm::dyn_cast<clang::LinkageSpecDecl>(declaration.getLexicalDeclContext());
  if (linkage != nullptr && !linkage->hasBraces()) consider(linkage->getBeginLoc());
  for (const clang::Attr* attribute : declaration.attrs()) {
    if (!attribute->isInherited()) consider(attribute->getLocation());
  }
  return start;
}

/// Widens [begin, end) to whole lines if it has them to itself, with the comment just above and one
/// blank line. A file's first comment is about the file.
void takeLines(StringRef file, size_t& begin, size_t& end) {
  StringRef before = file.take_front(begin).rtrim(" \t");
  const auto [restOfLine, after] = file.drop_front(end).split('\n');
  if (!(before.empty() || before.ends_with('\n')) ||
      !(restOfLine.trim().empty() || restOfLine.trim().starts_with("//"))) {
    return;
  }
  StringRef above = before;
  while (!above.empty()) {
    const size_t lineStart = above.drop_back().rfind('\n') + 1;
    if (!above.substr(lineStart).ltrim().starts_with("//")) break;
    above = above.take_front(lineStart);
  }
  if (!above.empty()) before = above;
  const bool followsGap = before.ends_with("\n\n") || before.ends_with("{\n");
  begin = before.size();
  end = file.size() - after.size() + (followsGap && after.starts_with('\n') ? 1 : 0);
}

/// Objective-C has these names for itself.
bool declaresObjectiveCName(const Unit& unit) {
  clang::ASTContext& context = unit.source->host().context();
  return llvm::any_of(std::array{"id", "SEL", "Class", "Protocol"}, [&](const char* name) {
    return !context.getTranslationUnitDecl()->lookup(&context.Idents.get(name)).empty();
  });
}

std::string includeLine(const Paths& paths, const std::string& from, const std::string& to) {
  const Path folder = Path("/" + paths.at(from)).parent_path();
  return "#include \"" + Path("/" + paths.at(to)).lexically_relative(folder).string() + "\"";
}

/// Makes each include of the user's relative, so that the project needs no search path.
void redirectIncludes(Editor& editor, const Paths& paths) {
  const clang::Preprocessor& preprocessor = editor.unit.source->host().sema().getPreprocessor();
  for (const clang::PreprocessedEntity* entity : *preprocessor.getPreprocessingRecord()) {
    const auto* directive = llvm::dyn_cast<clang::InclusionDirective>(entity);
    if (directive == nullptr || !directive->getFile()) continue;
    const SourceLocation begin = directive->getSourceRange().getBegin();
    const std::string from = editor.program.placeOf(begin, editor.sources).file;
    if (!editor.result.files.contains(from)) continue;

    const StringRef line = editor.textFrom(begin).split('\n').first;
    const size_t length =
        std::min(line.find_first_of("\">", line.find_first_of("\"<") + 1), line.size() - 1) + 1;
    const StringRef target = directive->getFile()->getName();
    const std::string to = editor.program.pathOf(target.str());
    std::string text = line.take_front(length).str();
    if (editor.result.files.contains(to)) text = includeLine(paths, from, to);
    if (directive->getFileName() == "malloc.h") text = "#include <stdlib.h>";
    if (target.contains("/smelt/cccl/") || target.contains("/include/cccl/"))
      text = "// Only kernels used " + directive->getFileName().str() + ".";
    if (text != line.take_front(length))
      editor.replace(begin, begin.getLocWithOffset(length), text);
  }
}

/// What the command line gave the unit.
std::string preambleOf(const Editor& editor, const Paths& paths, LaunchStyle style) {
  const auto mentions = [&](StringRef word) {
    return llvm::any_of(editor.result.files,
                        [&](auto& file) { return StringRef(file.second).contains(word); });
  };
  const CompileJob& job = editor.unit.source->job();
  const bool isCuda = job.language == Language::Cuda;
  std::string macros;
  std::string includes = isCuda ? "#include <smelt/host.h>\n" : "";
  for (const std::string& argument : hostArguments(job)) {
    StringRef flag = argument;
    const auto [name, value] = flag.substr(2).split('=');
    const bool matters = llvm::is_contained(job.flags, flag) || mentions(name);
    if (flag.starts_with("-D") && matters) {
      macros += llvm::formatv("#define {0} {1}\n", name, flag.contains('=') ? value : "1");
    } else if (flag.starts_with("-U")) {
      macros += llvm::formatv("#undef {0}\n", name);
    } else if (flag.consume_front("--include=")) {
      const std::string path = editor.program.pathOf(flag.str());
      includes += (paths.contains(path) ? includeLine(paths, editor.unit.path, path)
                                        : "#include <" + flag.str() + ">") +
                  "\n";
    }
  }
  if (isCuda && mentions("__HIPCC__") && StringRef(includes).contains("hip_common.h")) {
    macros += "#define __HIPCC__ 1\n";
  }
  if (isCuda && mentions("hipLaunchKernelGGL")) {
    includes += "#define hipLaunchKernelGGL(kernel, grid, block, bytes, stream, ...) \\\n  ";
    includes += style == LaunchStyle::Argument
                    ? "kernel(smelt::Launch(grid, block, bytes, stream), ##__VA_ARGS__)\n"
                    : "(smelt::configure(grid, block, bytes, stream), kernel(__VA_ARGS__))\n";
  }
  for (const char* name : {"texture", "surface"}) {
    const auto isReference = [&](const Variable& variable) {
      const clang::TagDecl* type = variable.host->getType()->getAsTagDecl();
      return type != nullptr && !editor.isUsers(*type) && type->getName() == name;
    };
    if (llvm::any_of(editor.unit.variables, isReference)) {
      includes += llvm::formatv("using __smelt_retired::{0};\n", name);
    }
  }
  return macros + includes;
}

/// After the file's first comment, unless that belongs to a declaration.
void insertPreamble(Editor& editor, const std::string& preamble) {
  const SourceLocation start = editor.sources.getLocForStartOfFile(editor.sources.getMainFileID());
  const StringRef file = editor.textFrom(start);
  StringRef rest = file;
  while (rest.starts_with("//") && !rest.split('\n').first.ends_with('\\'))
    rest = rest.split('\n').second;
  if (!rest.starts_with('#') && !rest.starts_with('\n')) rest = file;
  if (!preamble.empty()) editor.insert(start.getLocWithOffset(file.size() - rest.size()), preamble);
}

/// Where the functions are defined that any unit's host code really uses.
std::set<Place> hostFunctionsOf(const Program& program) {
  std::set<Place> places;
  for (const Unit& unit : program.units) {
    ClangPass& host = unit.source->host();
    for (const llvm::Function& function : host.module()) {
      const clang::Decl* declaration = host.declarationOf(function.getName());
      if (function.isDeclaration() || declaration == nullptr || declaration->getBody() == nullptr)
        continue;
      places.insert(program.placeOf(declaration->getBody()->getBeginLoc(),
                                    host.context().getSourceManager()));
    }
  }
  return places;
}

}  // namespace

void Editor::add(Edits& edits, SourceLocation begin, SourceLocation end, std::string text) {
  if (begin.isValid() && sources.isInSystemHeader(begin)) return;
  if (begin.isInvalid() || end.isInvalid() || !sources.isWrittenInSameFile(begin, end) ||
      end < begin || sources.getFilename(begin).empty()) {
    giveUp(begin.isValid() ? begin : end, "macros piece together a kernel or a launch");
    return;
  }
  edits[program.placeOf(begin, sources).file].insert(
      {sources.getFileOffset(begin), sources.getFileOffset(end), std::move(text)});
}

void Editor::replaceBody(SourceLocation begin, const clang::Stmt& body, const std::string& text) {
  const SourceLocation end = endOfToken(spelling(body.getEndLoc()));
  const std::string directives = lastingDirectives(this->text(begin, end));
  replace(begin, end, directives.empty() ? text : text + "\n" + directives);
}

bool Editor::remove(const clang::Decl& declaration, Edits& edits) {
  if (declaration.getLocation().isMacroID()) return false;
  const SourceLocation start = startOf(declaration, sources);
  SourceLocation last = sources.getExpansionRange(declaration.getEndLoc()).getEnd();
  const auto next = clang::Lexer::findNextToken(last, sources, context.getLangOpts());
  if (next && next->is(clang::tok::semi)) {
    last = next->getLocation();
  } else if (!textFrom(last).starts_with('}')) {
    return false;
  }
  const StringRef file = sources.getBufferData(sources.getFileID(start));
  size_t begin = sources.getFileOffset(start);
  size_t end = sources.getFileOffset(last) + 1;
  takeLines(file, begin, end);
  const SourceLocation top = sources.getLocForStartOfFile(sources.getFileID(start));
  add(edits, top.getLocWithOffset(begin), top.getLocWithOffset(end),
      lastingDirectives(file.slice(begin, end)));
  return true;
}

SourceLocation Editor::spellingBefore(SourceLocation any, SourceLocation anchor) const {
  SourceLocation best;
  for (const SourceLocation at : spellingsOf(any, sources)) {
    if (sources.isWrittenInSameFile(at, anchor) && at <= anchor) best = std::max(best, at);
  }
  return best;
}

SourceLocation Editor::spellingAfter(SourceLocation any, SourceLocation anchor) const {
  SourceLocation best;
  for (const SourceLocation at : spellingsOf(any, sources)) {
    if (sources.isWrittenInSameFile(at, anchor) && at >= anchor && (best.isInvalid() || at < best))
      best = at;
  }
  return best;
}

SourceLocation Editor::endOfToken(SourceLocation token) const {
  return clang::Lexer::getLocForEndOfToken(token, 0, sources, context.getLangOpts());
}

StringRef Editor::text(SourceLocation begin, SourceLocation end) const {
  return clang::Lexer::getSourceText(clang::CharSourceRange::getCharRange(begin, end), sources,
                                     context.getLangOpts());
}

bool Editor::isUsers(const clang::Decl& declaration) const {
  const SourceLocation location = sources.getFileLoc(declaration.getLocation());
  return location.isValid() && !sources.isInSystemHeader(location);
}

void Editor::giveUp(SourceLocation any, const std::string& what) {
  if (!result.problem.empty()) return;
  const Place place = any.isValid() ? program.placeOf(any, sources) : Place{unit.path, 1};
  result.problem = llvm::formatv("{0} at {1}:{2}", what, place.file, place.line);
}

bool UsersCodeVisitor::TraverseDecl(clang::Decl* declaration) {
  if (declaration == nullptr) return true;
  const bool goesIn = llvm::isa<clang::TranslationUnitDecl, clang::CapturedDecl>(declaration) ||
                      (editor_.isUsers(*declaration) && enter(*declaration));
  return !goesIn || clang::DynamicRecursiveASTVisitor::TraverseDecl(declaration);
}

Paths newPathsOf(const Program& program) {
  static const llvm::Regex keepsName(R"(\.(h|hh|hpp|hxx)$)");
  Paths paths;
  std::set<std::string> taken;
  const auto place = [&](const std::string& path, const char* extension) {
    if (paths.contains(path)) return;
    std::string name =
        extension != nullptr ? Path(path).replace_extension(extension).string() : path;
    // On a Mac, names that differ only in case are one file.
    while (!taken.insert(StringRef(name).lower()).second) name.insert(name.rfind('.'), "_");
    paths[path] = name;
  };
  std::vector<std::string> headers;
  for (const Unit& unit : program.units) {
    llvm::append_range(headers, llvm::make_first_range(program.filesOf(unit)));
    const Language language = unit.source->job().language;
    const bool isObjectiveC = language == Language::Cuda && !declaresObjectiveCName(unit);
    place(unit.path, language == Language::C ? ".c" : isObjectiveC ? ".mm" : ".cpp");
  }
  for (const std::string& path : headers) {
    if (keepsName.match(path)) place(path, nullptr);
  }
  for (const std::string& path : headers) place(path, ".h");
  return paths;
}

std::map<std::string, Adaptation> adapt(const Program& program,
                                        const std::vector<const Unit*>& units, LaunchStyle style) {
  const Paths paths = newPathsOf(program);
  const std::set<Place> hostFunctions = hostFunctionsOf(program);
  std::map<std::string, Adaptation> adaptations;
  for (const Unit* unit : units) {
    Editor editor(program, *unit);
    for (const auto& [path, file] : program.filesOf(*unit)) {
      editor.result.files[path] = editor.sources.getBufferData(file);
    }
    insertPreamble(editor, preambleOf(editor, paths, style));
    redirectIncludes(editor, paths);
    if (unit->source->job().language == Language::Cuda) {
      removeDeviceCode(editor, hostFunctions);
      writeLaunchers(editor, style);
    }
    adaptations[unit->path] = std::move(editor.result);
  }
  return adaptations;
}

}  // namespace smelt::translate::objc
