// The extension _native. It stays thin: smelt_toolkit/_native.pyi describes it.
#pragma once

#include <nanobind/nanobind.h>

namespace smelt::python {

namespace nb = nanobind;

using WithoutGil = nb::call_guard<nb::gil_scoped_release>;

void bindCompiler(nb::module_& module);
void bindDevice(nb::module_& module);

/// Raises the exception of that name in cuda_to_metal_mps._errors.
template <class... Arguments>
void setError(const char* name, const Arguments&... arguments) {
  const nb::object type = nb::module_::import_("cuda_to_metal_mps._errors").attr(name);
  PyErr_SetObject(type.ptr(), type(arguments...).ptr());
}

}  // namespace smelt::python
