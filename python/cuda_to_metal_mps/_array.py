"""Arrays in device memory."""

import math
import operator
from collections.abc import Iterable
from types import SimpleNamespace
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._device import Resource, allocate, synchronize
from ._extension import native

Shape = SupportsIndex | Iterable[SupportsIndex]

_DLPACK_CPU = (1, 0)


class DeviceArray:
    """A C-contiguous array that stays on the device. `to_device`, `zeros` and `empty` make one."""

    __slots__ = ("_address", "_dtype", "_owner", "_shape", "_size")

    def __init__(
        self, owner: Resource, address: int, shape: tuple[int, ...], dtype: np.dtype[Any]
    ) -> None:
        self._owner = owner
        self._address = address
        self._shape = shape
        self._dtype = dtype
        self._size = math.prod(shape)

    @property
    def shape(self) -> tuple[int, ...]:
        return self._shape

    @property
    def dtype(self) -> np.dtype[Any]:
        return self._dtype

    @property
    def ndim(self) -> int:
        return len(self._shape)

    @property
    def size(self) -> int:
        return self._size

    @property
    def nbytes(self) -> int:
        return self._size * self._dtype.itemsize

    @property
    def ptr(self) -> int:
        """Its address on the device, for a pointer within a struct. Keep the array alive."""
        return self._address

    def get(self) -> NDArray[Any]:
        """Waits for earlier launches, and returns a copy."""
        result = np.empty(self._shape, self._dtype)
        native.download(result.ctypes.data, self._address, self.nbytes)
        return result

    def set(self, values: ArrayLike) -> None:
        """Waits for earlier launches, and overwrites the array, as `numpy.copyto` would."""
        source = np.empty(self._shape, self._dtype)
        np.copyto(source, values)
        native.upload(self._address, source.ctypes.data, self.nbytes)

    def __len__(self) -> int:
        if not self._shape:
            raise TypeError("an array of no dimensions has no length")
        return self._shape[0]

    def __repr__(self) -> str:
        return f"DeviceArray(shape={self._shape}, dtype={self._dtype})"

    def __reduce__(self) -> tuple[Any, ...]:
        return to_device, (self.get(),)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("this takes a copy; numpy.from_dlpack shares a device array's memory")
        return np.asarray(self.get(), dtype)

    def __dlpack_device__(self) -> tuple[int, int]:
        """The CPU: consumers get the host's view of the memory."""
        return _DLPACK_CPU

    def __dlpack__(
        self,
        *,
        stream: Any = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        """Shares the memory if the host can reach it. Otherwise gives a read-only copy."""
        host = 0 if copy else native.host_address(self._address)
        if host:
            synchronize()
            self._owner.is_shared = True
            interface = {"data": (host, False), "shape": self._shape, "typestr": self._dtype.str}
            array = np.asarray(SimpleNamespace(__array_interface__=interface, owner=self))
        elif copy is False:
            raise BufferError("the host cannot reach this device's memory without a copy")
        else:
            array = self.get()
            # Writes to it would be lost, but DLPack before 1.0 cannot say so.
            array.flags.writeable = bool(copy) or max_version is None
        return array.__dlpack__(stream=stream, max_version=max_version, dl_device=dl_device)


def empty(shape: Shape, dtype: DTypeLike = np.float32) -> DeviceArray:
    """A device array whose contents are undefined."""
    extents = tuple(map(operator.index, shape if isinstance(shape, Iterable) else [shape]))
    element = np.dtype(dtype)
    extents, element = extents + element.shape, element.base
    if element.hasobject or not element.isnative:
        raise TypeError(f"a device array cannot hold {element}")
    size = math.prod(extents) * element.itemsize
    if min(extents, default=0) < 0 or size >= 1 << 63:
        raise ValueError(f"an array cannot have the shape {extents}")
    memory = allocate(size)
    return DeviceArray(memory, memory.handle, extents, element)


def zeros(shape: Shape, dtype: DTypeLike = np.float32) -> DeviceArray:
    """A device array of zeros."""
    array = empty(shape, dtype)
    native.clear(array.ptr, array.nbytes)
    return array


def to_device(values: ArrayLike, dtype: DTypeLike | None = None) -> DeviceArray:
    """A device array with a copy of anything that `numpy.asarray` takes."""
    source = np.asarray(values, dtype, order="C")
    array = empty(source.shape, source.dtype)
    native.upload(array.ptr, source.ctypes.data, source.nbytes)
    return array


def from_dlpack(tensor: Any) -> DeviceArray:
    """A device array with a copy of another library's tensor. A device array is returned as is."""
    return tensor if isinstance(tensor, DeviceArray) else to_device(np.from_dlpack(tensor))
