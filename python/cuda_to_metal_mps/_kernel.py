"""Launches."""

import itertools
import operator
import struct
from collections.abc import Sequence
from typing import Any, SupportsIndex

from ._arguments import parameter_for
from ._device import Resource
from ._errors import CudaError
from ._extension import native
from ._staging import Staging
from ._types import Type

Extent = SupportsIndex | Sequence[SupportsIndex]

_PADDING = {1: (1, 1), 2: (1,), 3: ()}
_DEFAULT_SHARED_BYTES = 48 << 10


class Kernel:
    """A `__global__` function. `Module` has them by name."""

    def __init__(self, module: Resource, entry: dict[str, Any]) -> None:
        self.name: str = entry["name"]
        self._module = module
        self._parameters = []
        declarations = []
        for number, parameter in enumerate(entry["parameters"], 1):
            name, type = parameter["name"], Type.of(parameter["type"])
            declarations.append(f"{type.spelling} {name}".replace("* ", "*").strip())
            label = f"{self.name}: parameter {repr(name) if name else number} ({type.spelling})"
            self._parameters.append(parameter_for(label, type))
        self.signature: str = f"{self.name}({', '.join(declarations)})"
        self._converters = [parameter.convert for parameter in self._parameters]
        self._pack = struct.Struct("=" + "".join(each.code for each in self._parameters)).pack
        offsets = [0, *itertools.accumulate(each.type.size for each in self._parameters)]
        self._function = native.Function(module.handle, entry["symbol"], offsets[:-1])
        self._allowed_shared_bytes = _DEFAULT_SHARED_BYTES

    def __repr__(self) -> str:
        return f"<Kernel {self.signature}>"

    def __call__(
        self, grid: Extent, block: Extent, args: Sequence[object] = (), shared_mem: int = 0
    ) -> None:
        """Launches `grid` blocks of `block` threads, with `shared_mem` dynamic bytes for each.

        With an array among `args` that the host can see, this waits for the kernel and writes the
        array back. Otherwise it returns at once, and a later wait reports a failure.
        """
        if not isinstance(args, (tuple, list)) or len(args) != len(self._converters):
            raise self._miscount(args)
        staging = Staging()
        values = list(map(operator.call, self._converters, args, itertools.repeat(staging)))
        if staging.must_wait:
            addresses = iter(staging.upload())
            values = [next(addresses) if each is staging.LATER else each for each in values]
        try:
            if shared_mem > self._allowed_shared_bytes:
                self._function.allow_shared_bytes(shared_mem)
                self._allowed_shared_bytes = shared_mem
            self._function.launch(_three(grid), _three(block), shared_mem, self._pack(*values))
        except (TypeError, KeyError):
            raise ValueError(
                f"{self.name}: grid and block take one to three positive integers, and shared_mem "
                f"a size, not {grid!r}, {block!r} and {shared_mem!r}"
            ) from None
        except CudaError as error:
            error.add_note(f"in the launch {self.name}<<<{grid}, {block}, {shared_mem}>>>")
            raise
        if staging.must_wait or self._module.is_shared:
            staging.write_back()

    def _miscount(self, args: object) -> TypeError:
        if not isinstance(args, tuple | list):
            return TypeError(
                f"{self.signature} takes a tuple of arguments, not {type(args).__name__}"
            )
        text = f"{self.signature} takes {len(self._parameters)} arguments, not {len(args)}"
        if missing := self._parameters[len(args) :]:
            text += f"; {missing[0].label.removeprefix(self.name + ': ')} is missing"
        return TypeError(text)


def _three(extent: Any) -> Sequence[int]:
    """The extension judges the numbers."""
    if type(extent) is not tuple:
        extent = tuple(extent) if hasattr(extent, "__len__") else (extent,)
    padded: Sequence[int] = extent + _PADDING[len(extent)]
    return padded
