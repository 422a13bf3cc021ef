"""Checks a launch's arguments against the kernel's parameters.

A launch has few microseconds for this, so each parameter gets a converter of its own kind, whose
first test is for the usual argument.
"""

import math
from typing import Any

import numpy as np

from ._array import DeviceArray
from ._staging import Staging
from ._types import Type

_STRUCT_CODES = {"i1": "b", "i2": "h", "i4": "i", "i8": "q", "f2": "e", "f4": "f", "f8": "d"}
# Each is the least value that rounds to infinity.
_FLOAT_LIMITS = {2: 65520.0, 4: 2.0**128 - 2.0**103, 8: math.inf}


class Parameter:
    """Turns an argument into a value that `struct` packs with `code`."""

    code: str

    def __init__(self, label: str, type: Type) -> None:
        self.label = label
        self.type = type

    def convert(self, value: Any, staging: Staging) -> object:
        raise NotImplementedError

    def refuse(self, wanted: str, value: Any) -> TypeError:
        if isinstance(value, np.ndarray | DeviceArray):
            given = f"an array of {value.dtype}"
        else:
            given = (
                f"numpy.{value.dtype}" if isinstance(value, np.generic) else type(value).__name__
            )
        return TypeError(f"{self.label} takes {wanted}, not {given}")

    def out_of_range(self, value: Any) -> OverflowError:
        return OverflowError(f"{self.label} cannot hold {value}")


class Integer(Parameter):
    def __init__(self, label: str, type: Type, dtype: np.dtype[Any]) -> None:
        super().__init__(label, type)
        code = _STRUCT_CODES[f"i{dtype.itemsize}"]
        self.code = code if dtype.kind == "i" else code.upper()
        is_bool = dtype.kind == "b"
        self.least, self.most = (0, 1) if is_bool else (np.iinfo(dtype).min, np.iinfo(dtype).max)
        self.dtype = dtype

    def convert(self, value: Any, staging: Staging) -> int:
        if isinstance(value, int):
            if self.least <= value <= self.most:
                return value
            raise self.out_of_range(value)
        if isinstance(value, np.generic) and value.dtype == self.dtype:
            return int(value.item())
        raise self.refuse(f"an int or a numpy.{self.dtype}", value)


class Float(Parameter):
    def __init__(self, label: str, type: Type, dtype: np.dtype[Any]) -> None:
        super().__init__(label, type)
        self.code = _STRUCT_CODES[f"f{dtype.itemsize}"]
        self.limit = _FLOAT_LIMITS[dtype.itemsize]
        self.scalar = dtype.type

    def convert(self, value: Any, staging: Staging) -> object:
        kind = type(value)  # numpy.float64 is a float to isinstance.
        if kind is float or kind is int:
            if self.limit <= abs(value) < math.inf:
                raise self.out_of_range(value)
        elif kind is not self.scalar:
            raise self.refuse(f"a float or a numpy.{self.scalar.__name__}", value)
        return value


class Aggregate(Parameter):
    """A struct or a vector, by value."""

    def __init__(self, label: str, type: Type) -> None:
        super().__init__(label, type)
        self.code = f"{type.size}s"

    def convert(self, value: Any, staging: Staging) -> bytes:
        if self.type.runs == () and (value is None or (type(value) is tuple and not value)):
            return b""  # An empty struct, which `struct` pads.
        lane = self.type.lane
        if isinstance(value, complex) and not isinstance(value, np.generic):
            value = (value.real, value.imag)
        if isinstance(value, tuple | list) and lane is not None:
            number = _number(self.label, self.type, lane)
            value = np.array([number.convert(each, staging) for each in value], lane)
        if not isinstance(value, np.ndarray | np.generic) or not self.type.matches(value.dtype):
            raise self.refuse(f"a value of {self.type.wanted}", value)
        if value.nbytes != self.type.size:
            raise ValueError(f"{self.label} takes {self.type.size} bytes, not {value.nbytes}")
        return value.tobytes()


class Pointer(Parameter):
    code = "Q"

    def __init__(self, label: str, type: Type, pointee: Type) -> None:
        super().__init__(label, type)
        self.pointee = pointee
        self.known_dtype: object = None  # The last one of which an array of any length suits.

    def convert(self, value: Any, staging: Staging) -> object:
        if type(value) is DeviceArray:
            if value._dtype is not self.known_dtype:
                self.check_elements(value)
            if value._owner.is_shared:
                staging.must_wait = True
            return value._address
        if value is None:
            return 0
        staging.add(self.host_array(value), is_written=not self.pointee.is_const)
        return staging.LATER

    def check_elements(self, array: DeviceArray | np.ndarray[Any, Any]) -> None:
        if not self.pointee.matches(array.dtype):
            raise self.refuse(f"an array of {self.pointee.wanted}", array)
        size = max(self.pointee.size, 1)
        if array.dtype.itemsize % size == 0:
            self.known_dtype = array.dtype
        elif array.nbytes % size != 0:
            raise ValueError(
                f"{self.label} takes elements of {size} bytes, but the array has {array.nbytes}"
            )

    def host_array(self, value: Any) -> np.ndarray[Any, Any]:
        if not isinstance(value, np.ndarray):
            if not hasattr(value, "__dlpack__"):
                raise self.refuse("an array or None", value)
            try:
                value = np.from_dlpack(value)
            except (BufferError, RuntimeError, TypeError) as error:
                raise TypeError(f"{self.label} cannot use this tensor: {error}") from error
        array: np.ndarray[Any, Any] = value
        self.check_elements(array)
        if not array.flags.c_contiguous:
            raise ValueError(f"{self.label} takes a C-contiguous array, and this one is not")
        if not array.flags.writeable and not self.pointee.is_const:
            raise ValueError(f"{self.label} may be written, but the array is read-only")
        return array


def _number(label: str, type: Type, dtype: np.dtype[Any]) -> Parameter:
    return (Float if dtype.kind == "f" else Integer)(label, type, dtype)


def parameter_for(label: str, type: Type) -> Parameter:
    if type.pointee is not None:
        return Pointer(label, type, type.pointee)
    if type.is_scalar and type.lane is not None:
        return _number(label, type, type.lane)
    return Aggregate(label, type)
