"""Carries a launch's host arrays to the device and back."""

from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from ._device import Resource, allocate, synchronize
from ._extension import native

_VECTOR_ALIGNMENT = 16


@dataclass
class _Span:
    array: NDArray[Any]
    is_written: bool
    start: int
    end: int
    address: int = 0  # On the device.


class Staging:
    """Most launches have no host array, so this starts as nothing but the class's defaults."""

    LATER = object()
    """Stands for a host array's address until `upload`."""

    must_wait = False
    _spans: tuple[_Span, ...] = ()
    _memory: tuple[Resource, ...] = ()

    def add(self, array: NDArray[Any], is_written: bool) -> None:
        start = array.ctypes.data
        self._spans += (_Span(array, is_written, start, start + array.nbytes),)
        self.must_wait = True

    def upload(self) -> list[int]:
        """The arrays' addresses on the device. Those that overlap here overlap there too."""
        for group in self._overlapping_groups():
            first, end = group[0].start, max(span.end for span in group)
            # Whichever member of a group is aligned must stay so.
            lead = first % _VECTOR_ALIGNMENT if group[-1].start != first else 0
            memory = allocate(lead + end - first)
            self._memory += (memory,)
            native.upload(memory.handle + lead, first, end - first)
            for span in group:
                span.address = memory.handle + lead + span.start - first
        return [span.address for span in self._spans]

    def write_back(self) -> None:
        synchronize()
        for span in self._spans:
            if span.is_written:
                native.download(span.start, span.address, span.end - span.start)

    def _overlapping_groups(self) -> list[list[_Span]]:
        groups: list[list[_Span]] = []
        end = -1
        for span in sorted(self._spans, key=lambda span: span.start):
            if span.start >= end:
                groups.append([])
            groups[-1].append(span)
            end = max(end, span.end)
        return groups
