// The compiler and the translator. Text that may hold a source's bytes goes out as `bytes`.
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "bindings.h"
#include "image/module_file.h"
#include "tools/driver/failure.h"
#include "tools/driver/module.h"
#include "translate/report.h"

namespace smelt::python {
namespace {

using driver::Path;
using driver::Words;

nb::bytes bytesOf(const std::string& text) { return nb::bytes(text.data(), text.size()); }

auto withoutGil(const auto& work) {
  const nb::gil_scoped_release release;
  return work();
}

nb::tuple compile(const std::string& name, const nb::bytes& text,
                  const std::map<std::string, std::string>& headers, const Words& expressions,
                  const Words& flags) {
  const driver::Snippet snippet = {name, {text.c_str(), text.size()}, headers, expressions, flags};
  const auto built =
      withoutGil([&] { return driver::buildSnippet(snippet, driver::toolkitOfLibrary()); });
  std::map<std::string, std::string> symbols;
  if (built.module && !expressions.empty())
    symbols = image::parseModule(built.module->c_str()).symbols;
  return nb::make_tuple(bytesOf(built.module.value_or("")), built.interface, symbols,
                        bytesOf(built.log));
}

translate::Input inputOf(const Path& path, const std::optional<Path>& config) {
  return {path, config ? translate::readConfig(*config) : translate::Config(),
          driver::toolkitOfLibrary()};
}

std::string translateProject(const Path& path, const std::optional<Path>& config,
                             const Path& output, bool isSwift, bool overwritesEdits) {
  using translate::HostLanguage;
  const HostLanguage language = isSwift ? HostLanguage::Swift : HostLanguage::ObjectiveC;
  return translate::asJson(
      translate::translate(inputOf(path, config), {output, language, overwritesEdits}));
}

std::string check(const Path& path, const std::optional<Path>& config) {
  return translate::asJson(translate::check(inputOf(path, config)));
}

nb::tuple translateKernels(const Path& path, const std::optional<Path>& config) {
  translate::Findings findings;
  const translate::Files files =
      withoutGil([&] { return translate::translateKernels(inputOf(path, config), findings); });
  nb::dict texts;
  for (const auto& [name, text] : files) texts[name.c_str()] = bytesOf(text);
  return nb::make_tuple(texts, translate::asJson(findings));
}

void translateFailure(const std::exception_ptr& thrown, void*) {
  try {
    std::rethrow_exception(thrown);
  } catch (const driver::Failure& failure) {
    setError("Error", nb::steal(PyUnicode_DecodeFSDefault(failure.what())));
  }
}

}  // namespace

void bindCompiler(nb::module_& module) {
  nb::register_exception_translator(translateFailure);
  module.attr("version") = driver::toolkitOfLibrary().version;
  module.def("compile", compile);
  module.def("translate", translateProject, WithoutGil());
  module.def("check", check, WithoutGil());
  module.def("translate_kernels", translateKernels);
}

}  // namespace smelt::python

NB_MODULE(_native, module) {
  smelt::python::bindCompiler(module);
  smelt::python::bindDevice(module);
}
