"""The device, and the lifetime of what lies on it.

Freeing waits for the device, which a finaliser must not do: it cannot be interrupted. So a dead
object only retires its resource, and a later call frees it.
"""

import contextlib
from collections import deque
from collections.abc import Callable

from ._errors import CudaError
from ._extension import native

_MOST_RETIRED = 256
_MOST_RETIRED_BYTES = 256 << 20

_retired: deque[tuple[Callable[[int], None], int, int]] = deque()


class Resource:
    """Owns an allocation or a loaded module."""

    __slots__ = ("_record", "handle", "is_shared")

    def __init__(self, handle: int, release: Callable[[int], None], size: int = 0) -> None:
        self.handle = handle
        self.is_shared = False  # Whether the host has a view of the memory.
        self._record = (release, handle, size)

    # The default keeps the queue within reach while the interpreter shuts down.
    def __del__(self, retire: Callable[..., None] = _retired.append) -> None:
        retire(self._record)


def device_name() -> str:
    """The name of the device that kernels run on. SMELT_BACKEND chooses another."""
    return native.device_name()


def synchronize() -> None:
    """Waits for every launch, and raises CudaError if one has failed."""
    native.synchronize()
    with contextlib.suppress(IndexError):  # Another thread has been quicker.
        while _retired:
            release, handle, _ = _retired.popleft()
            release(handle)


def _reclaim() -> None:
    if _retired and (
        native.is_idle()
        or len(_retired) > _MOST_RETIRED
        or sum(size for _, _, size in _retired.copy()) > _MOST_RETIRED_BYTES
    ):
        synchronize()


def allocate(size: int) -> Resource:
    """Even an empty array gets an address."""
    _reclaim()
    try:
        address = native.allocate(max(size, 1))
    except CudaError:
        synchronize()
        address = native.allocate(max(size, 1))
    return Resource(address, native.free, size)


def load(module: bytes) -> Resource:
    _reclaim()
    return Resource(native.load(module), native.unload)
