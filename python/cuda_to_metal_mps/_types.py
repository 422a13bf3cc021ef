"""C++ types as the compiler describes them, and the dtypes that match them."""

import functools
from dataclasses import dataclass
from typing import Any

import numpy as np

Runs = tuple[tuple[int, str, int], ...]
"""The numbers in a type: each run's offset, a code such as "f4", and a count."""


@dataclass(frozen=True)
class Type:
    """See src/compiler/frontend/module_interface.h."""

    spelling: str
    size: int
    is_const: bool
    is_scalar: bool
    runs: Runs | None
    pointee: "Type | None"

    @staticmethod
    def of(entry: dict[str, Any]) -> "Type":
        runs = tuple(map(tuple, entry["runs"])) if "runs" in entry else None
        pointee = Type.of(entry["pointee"]) if "pointee" in entry else None
        return Type(
            entry["spelling"], entry["size"], entry["isConst"], entry["isScalar"], runs, pointee
        )

    @functools.cached_property
    def lane(self) -> np.dtype[Any] | None:
        """If the type is numbers of one kind and no padding, as float4 is, their dtype."""
        if not self.runs or len(self.runs) > 1:
            return None
        _, code, count = self.runs[0]
        width = int(code[1:])
        return np.dtype(code) if width <= 8 and width * count == self.size else None

    @property
    def wanted(self) -> str:
        """The dtypes that match, for a message."""
        if self.lane is not None:
            return str(self.lane)
        if self.runs is None:
            return f"a dtype of {self.size} bytes"
        if not self.runs:
            return "an empty struct, given as ()"
        members = ", ".join(f"{count} {code} at {offset}" for offset, code, count in self.runs)
        return f"a structured dtype of {self.size} bytes ({members})"

    def matches(self, dtype: np.dtype[Any]) -> bool:
        """Whether an array of the dtype, if its length suits, can be read as one of this type."""
        runs = _runs_of(dtype)
        if runs is None or self.size == 0:
            return runs is not None
        if self.runs is None:
            return dtype.itemsize == self.size
        if dtype.itemsize == self.size and runs == self.runs:
            return True
        # Plain char is signed on some processors and not on others.
        if self.spelling in ("char", "const char"):
            return dtype.kind in "iuS" and _is_made_of(dtype, runs, "i1", "u1")
        if self.lane is None or self.size % max(dtype.itemsize, 1) != 0:
            return False
        return _is_made_of(dtype, runs, self.runs[0][1])


def _is_made_of(dtype: np.dtype[Any], runs: Runs, *codes: str) -> bool:
    return any(runs == ((0, code, dtype.itemsize // int(code[1:])),) for code in codes)


@functools.lru_cache(maxsize=256)
def _runs_of(dtype: np.dtype[Any]) -> Runs | None:
    """None for a dtype that no kernel can read."""
    if dtype.hasobject or not dtype.base.isnative:
        return None
    runs: list[tuple[int, str, int]] = []
    for offset, code, count in sorted(_pieces(dtype, 0)):
        if runs and runs[-1][1] == code and runs[-1][0] + int(code[1:]) * runs[-1][2] == offset:
            runs[-1] = (runs[-1][0], code, runs[-1][2] + count)
        else:
            runs.append((offset, code, count))
    return tuple(runs)


def _pieces(dtype: np.dtype[Any], offset: int) -> list[tuple[int, str, int]]:
    size = dtype.itemsize
    if dtype.shape:
        starts = range(offset, offset + size, max(dtype.base.itemsize, 1))
        return [piece for start in starts for piece in _pieces(dtype.base, start)]
    if dtype.fields is not None:
        fields = [dtype.fields[name] for name in dtype.names or ()]
        return [piece for field in fields for piece in _pieces(field[0], offset + field[1])]
    if dtype.kind == "c":
        return [(offset, f"f{size // 2}", 2)]
    if dtype.kind == "S":
        return [(offset, "i1", size)]
    # C++ keeps bfloat16 and its kin as bits, and to NumPy they are of no kind.
    return [(offset, f"{'u' if dtype.kind == 'V' else dtype.kind}{size}", 1)]
