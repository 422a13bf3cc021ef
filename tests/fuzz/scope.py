"""What a kernel is made of, and what may be done at one point of it."""

import random
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import TypeVar

T = TypeVar("T")

UNSIGNED = ["u8", "u16", "u32", "u64"]
INTEGERS = [*UNSIGNED, "i8", "i16", "i32", "i64"]
SLICE_BYTES = 32
WHOLE_WARP = "0xffffffffu"

# How often a kernel has each feature. Leaving some out lets the others meet more often.
FEATURES = {
    "atomics": 0.3,
    "barriers": 0.35,
    "calls": 0.25,
    "columns": 0.3,
    "doubles": 0.06,
    "exits": 0.25,
    "floats": 0.3,
    "gotos": 0.3,
    "list": 0.2,
    "local": 0.3,
    "records": 0.25,
    "restrict": 0.3,
    "shared": 0.35,
    "table": 0.15,
    "tile": 0.25,
    "volatile": 0.06,
    "warps": 0.3,
}
BLOCKS = [(32, 1, 1), (64, 1, 1), (96, 1, 1), (128, 1, 1), (16, 4, 1), (32, 2, 1), (4, 4, 4)]
RAGGED_BLOCKS = [(7, 1, 1), (33, 1, 1), (80, 1, 1), (10, 5, 1), (3, 5, 3)]


def bits(kind: str) -> int:
    return int(kind[1:])


class Level(IntEnum):
    """Which threads are sure to reach a statement together, or to agree on a value."""

    THREAD = 0
    WARP = 1  # The lanes of a mask.
    BLOCK = 2


@dataclass(frozen=True)
class Variable:
    name: str
    kind: str
    level: Level = Level.THREAD
    writable: bool = True


@dataclass(frozen=True)
class Scope:
    variables: tuple[Variable, ...]
    level: Level
    mask: str
    #: Pointers to slices of memory that only this thread writes, and those that can be redirected.
    slices: tuple[str, ...]
    pointers: tuple[str, ...] = ()
    #: Loop counters from 0 to 8.
    counters: tuple[str, ...] = ()
    #: Statements that all threads of `level` may take together.
    jumps: tuple[str, ...] = ()
    #: Between two barriers, threads read one another's memory, and so nobody writes it. This turns
    #: any number into the rank of a thread that may be read.
    neighbour: Callable[[str], str] | None = None
    in_kernel: bool = True
    depth: int = 0

    def narrowed(self, level: Level, mask: str | None = None) -> "Scope":
        """For fewer threads, which must not jump away from the rest."""
        if level == self.level and mask is None:
            return self
        return replace(self, level=level, mask=mask or self.mask, jumps=())

    def with_jumps(self, *jumps: str) -> "Scope":
        """`break` and `continue` hide those of an outer statement."""
        return replace(self, jumps=tuple(dict.fromkeys(self.jumps + jumps)))

    def with_counter(self, name: str, kind: str) -> "Scope":
        counter = Variable(name, kind, self.level, writable=False)
        return replace(self, variables=(*self.variables, counter), counters=(*self.counters, name))


class Plan(random.Random):
    """The choices that hold for a whole kernel, and the source of all further ones."""

    def __init__(self, seed: int):
        super().__init__(seed)
        self.features = {name for name, share in FEATURES.items() if self.chance(share)}
        self.block = self.choice(RAGGED_BLOCKS if self.chance(0.25) else BLOCKS)
        self.threads = self.block[0] * self.block[1] * self.block[2]
        self.blocks = self.randint(2, 3)
        self.integers = ["u32", *self.sample(INTEGERS, 3)]
        self.reals = ["f32"] * self.has("floats") + ["f64"] * self.has("doubles")
        # With one type alone, memory can become a typed array.
        self.stored = self.sample(INTEGERS + self.reals, self.choice([1, 2, 4, 8]))
        self.element = {name: self.choice(self.stored) for name in ("columns", "list", "tile")}
        self.fields = self._record_fields()
        self.statements_left = self.randint(8, 14)
        self._names = 0

    def has(self, feature: str) -> bool:
        return feature in self.features

    def chance(self, share: float) -> bool:
        return self.random() < share

    def one_of(self, *options: tuple[float, Callable[[], T]]) -> T:
        """Calls one of the functions, chosen by their weights."""
        weights, functions = zip(*options, strict=True)
        chosen: Callable[[], T] = self.choices(functions, weights)[0]
        return chosen()

    def name(self, stem: str) -> str:
        self._names += 1
        return f"{stem}{self._names}"

    def _record_fields(self) -> list[tuple[str, int]]:
        """Types and widths that leave no padding, whose bytes a copy need not keep."""
        widest = self.choice([8, 16, 32, 32, 64])
        fields: list[tuple[str, int]] = []
        for _ in range(self.randint(1, 2 if widest == 64 else 3)):
            width = self.choice([w for w in (widest, widest // 2, widest // 4) if w >= 8])
            if self.chance(0.25):
                first = self.randrange(1, widest)
                fields += [(f"u{widest}", first), (f"i{widest}", widest - first)]
            else:
                fields += [(f"{self.choice('ui')}{width}", width) for _ in range(widest // width)]
        return fields
