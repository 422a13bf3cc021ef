#include "compiler/emit/msl/names.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Demangle/Demangle.h>

namespace smelt::msl {
namespace {

std::string withoutMangling(llvm::StringRef name) {
  llvm::ItaniumPartialDemangler demangler;
  std::string text = name.str();
  if (!name.starts_with("_Z") || demangler.partialDemangle(text.c_str())) return text;
  const std::unique_ptr<char, decltype(&std::free)> base(
      demangler.getFunctionBaseName(nullptr, nullptr), std::free);
  return base ? base.get() : text;
}

/// The first word, without the suffixes that LLVM's passes add.
std::string stemOf(llvm::StringRef hint) {
  const auto isLetter = [](char each) { return llvm::isAlpha(each); };
  const auto isInWord = [](char each) { return llvm::isAlnum(each) || each == '_'; };
  const std::string name = withoutMangling(hint);
  return llvm::StringRef(name).drop_until(isLetter).take_while(isInWord).rtrim('_').str();
}

}  // namespace

std::string Names::make(llvm::StringRef hint) {
  const std::string stem = stemOf(hint);
  const std::string base = stem.empty() ? prefix_ : prefix_ + "_" + stem;
  for (unsigned& repeat = repeats_[base];; ++repeat) {
    std::string name = base;
    if (stem.empty() || repeat != 0) name += (stem.empty() ? "" : "_") + std::to_string(repeat);
    if (taken_.insert(name).second) return name;
  }
}

}  // namespace smelt::msl
