"""Compiling at run time."""

import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from ._array import DeviceArray
from ._device import Resource, load
from ._errors import Error, error_from_log
from ._extension import interruptibly, native
from ._kernel import Kernel
from ._types import Type

Entry = dict[str, Any]


@dataclass(frozen=True)
class _Source:
    name: str
    text: bytes
    headers: Mapping[str, str]
    options: list[str]


class Module:
    """Compiled kernels and device variables. `compile` makes one.

    `module.name`, `module["name"]` and `module.get_function("name")` all give a Kernel.
    """

    def __init__(self, source: _Source, expressions: list[str]) -> None:
        code, interface, symbols, log = interruptibly(
            lambda: native.compile(
                source.name, source.text, source.headers, expressions, source.options
            )
        )
        self.log: str = log.decode(errors="replace")
        """The compiler's warnings."""
        if not code:
            raise error_from_log(self.log, source.name)
        self._source = source
        self._interface: Entry = json.loads(interface)
        self._symbols = {_key(expression): symbol for expression, symbol in symbols.items()}
        self._loaded: Resource = load(code)
        self._kernels: dict[str, Kernel] = {}

    @property
    def kernel_names(self) -> list[str]:
        """Those that are compiled, with their namespaces and template arguments."""
        return [entry["name"] for entry in self._interface["kernels"]]

    def get_function(self, name: str) -> Kernel:
        """The kernel of a name such as "add" or "image::blur<float, 3>". Raises KeyError.

        A template that `compile` was not told of is compiled now.
        """
        if name not in self._kernels:
            if "<" in name and not self._matching("kernels", name):
                self._kernels[name] = self._instantiate(name)
            else:
                self._kernels[name] = Kernel(self._loaded, self._find("kernels", name))
        return self._kernels[name]

    __getitem__ = get_function

    def __getattr__(self, name: str) -> Kernel:
        if "_kernels" not in self.__dict__:
            raise AttributeError(name)
        try:
            return self.get_function(name)
        except KeyError as error:
            raise AttributeError(*error.args) from None

    def get_global(self, name: str, dtype: DTypeLike | None = None) -> DeviceArray:
        """A `__device__` or `__constant__` variable. One of a struct needs its dtype."""
        entry = self._find("variables", name)
        type = Type.of(entry["type"])
        element = type.lane if dtype is None else np.dtype(dtype)
        if element is None or not type.matches(element):
            raise TypeError(f"the variable '{name}' ({type.spelling}) needs {type.wanted}")
        lanes = [type.size // element.itemsize] if element.itemsize != type.size else []
        address = native.variable_address(self._loaded.handle, entry["symbol"])
        return DeviceArray(self._loaded, address, (*entry["shape"], *lanes), element)

    def _matching(self, kind: str, name: str) -> list[Entry]:
        symbol = self._symbols.get(_key(name), name)
        entries: list[Entry] = self._interface[kind]
        return [each for each in entries if each["symbol"] == symbol] or [
            each for each in entries if _key(each["name"]) == _key(name)
        ]

    def _find(self, kind: str, name: str) -> Entry:
        found = self._matching(kind, name)
        if len(found) > 1:
            symbols = ", ".join(each["symbol"] for each in found)
            raise KeyError(f"'{name}' is overloaded; ask for one of the symbols {symbols}")
        if not found:
            known = ", ".join(each["name"] for each in self._interface[kind]) or "none"
            raise KeyError(
                f"'{name}' is not among the module's {kind} ({known}); "
                f"a template needs its arguments, as in '{name}<float>'"
            )
        return found[0]

    def _instantiate(self, name: str) -> Kernel:
        other = Module(self._source, [name])
        if other._interface["hasState"]:
            raise Error(
                f"'{name}' must share the module's device variables, so it cannot be compiled "
                "later; list it in compile's name_expressions"
            )
        return Kernel(other._loaded, other._find("kernels", name))


def _key(name: str) -> str:
    return "".join(name.split()).lstrip("&:")


def _words(words: Iterable[str]) -> list[str]:
    return [words] if isinstance(words, str) else list(words)


def compile(
    source: str | os.PathLike[str],
    *,
    options: Iterable[str] = (),
    name_expressions: Iterable[str] = (),
    headers: Mapping[str, str] | None = None,
    name: str | None = None,
) -> Module:
    """Compiles CUDA, or takes it from the disk cache, and loads it. Raises CompileError.

    Args:
        source: The text, or a `pathlib.Path` to it.
        options: As for smeltcc, a word each, such as "-DN=4" or "--use_fast_math".
        name_expressions: Templates to instantiate, such as "scale<float>".
        headers: The text of files that the source includes, by name.
        name: The file's name in messages. The default is its path, or "source.cu".
    """
    if isinstance(source, str):
        default_name, text = "source.cu", source.encode()
    else:
        default_name, text = os.fspath(source), Path(source).read_bytes()
    whole = _Source(name or default_name, text, dict(headers or {}), _words(options))
    return Module(whole, _words(name_expressions))
