"""Translates CUDA to Metal, and compiles and launches CUDA kernels on Metal, Vulkan or the CPU."""

from ._array import DeviceArray, empty, from_dlpack, to_device, zeros
from ._device import device_name, synchronize
from ._errors import CompileError, CudaError, Diagnostic, Error
from ._extension import native as _native
from ._kernel import Kernel
from ._module import Module, compile
from ._translate import Finding, Report, check, to_msl, translate

__version__: str = _native.version

__all__ = [
    "CompileError",
    "CudaError",
    "DeviceArray",
    "Diagnostic",
    "Error",
    "Finding",
    "Kernel",
    "Module",
    "Report",
    "check",
    "compile",
    "device_name",
    "empty",
    "from_dlpack",
    "synchronize",
    "to_device",
    "to_msl",
    "translate",
    "zeros",
]
