"""Statements that hold no others: assignments, copies, atomics and warp operations."""

from expressions import Expressions
from scope import SLICE_BYTES, WHOLE_WARP, Level, Plan, Scope, bits
from spans import optional

VECTORS = {
    "uchar2": ("u8", 2),
    "uchar4": ("u8", 4),
    "short2": ("i16", 2),
    "ushort4": ("u16", 4),
    "int2": ("i32", 2),
    "uint3": ("u32", 3),
    "uint4": ("u32", 4),
    "ulonglong2": ("u64", 2),
}
# Each has counters of its own, since it commutes only with itself.
ATOMICS = [
    *[(name, "u32") for name in ("Add", "Sub", "Min", "Max", "And", "Or", "Xor", "Inc", "Dec")],
    *[("Add", "i32"), ("Min", "i32"), ("Max", "i32"), ("Add", "u64"), ("Max", "u64")],
    *[("Xor", "u64"), ("Min", "i64"), ("Multiply", "u32"), ("Ticket", "u32")],
]
ATOMICS_FROM_ZERO = [("Add", "f32"), ("Add", "f64"), ("Locked", "u32")]


class Actions:
    def __init__(self, plan: Plan, scope: Scope):
        self.plan = plan
        self.scope = scope
        self.any = Expressions(plan, scope)

    def any_action(self) -> str:
        plan, scope = self.plan, self.scope
        writes = not scope.neighbour
        has_warp = plan.has("warps") and scope.level >= Level.WARP
        return plan.one_of(
            (5, self.assignment),
            (4, lambda: self.update(*self.any.place(writes=True))),
            (1.5 * (scope.level == Level.BLOCK), self._uniform_assignment),
            (2 * bool(scope.pointers), self._redirection),
            (1.2, lambda: self._vector(writes)),
            (0.7, self._run_of_loads),
            (0.7 * writes, self._run_of_stores),
            (0.5 * writes, self._bytes),
            (2 * (writes and "s" in scope.slices), self._guarded_copies),
            (2 * (writes and plan.has("records")), self._record_copy),
            (3 * (scope.in_kernel and plan.has("atomics")), self._counter),
            (0.7 * (writes and scope.in_kernel and plan.has("atomics")), self._own_atomic),
            (6 * has_warp, self._shuffle),
            (4 * has_warp, self._vote),
            (1.5 * (plan.has("barriers") and scope.level == Level.BLOCK), self._barrier),
        )

    def assignment(self) -> str:
        target = self.plan.choice(
            [v for v in self.scope.variables if v.writable and v.level == Level.THREAD]
        )
        return self.update(target.name, target.kind)

    def update(self, place: str, kind: str) -> str:
        """Most updates keep the old value's trace, so that no earlier mistake is hidden."""
        value = self.any.value(kind, self.plan.choice([1, 2, 2]))
        if kind[0] == "f":
            return f"{place} = {value};\n"
        operators = ["^=", "^=", "="] + ["+=", "+=", "-="] * (kind[0] == "u" and ".f" not in place)
        return f"{place} {self.plan.choice(operators)} {value};\n"

    def absorb(self, value: str, kind: str = "u32") -> str:
        """Makes the result depend on every bit of the value."""
        if kind[0] == "f":
            value = f"bitsOf(tamed({value}))"
        return f"a = a * 5 + {'folded' if bits(kind) == 64 else 'u32'}({value});\n"

    def present(self) -> str:
        """The lanes of the mask that exist and have not ended."""
        mask = self.scope.mask
        return f"__ballot_sync({mask}, true)" if self.plan.has("exits") else mask

    def atomic(self, base: str, stride: int) -> tuple[str, str]:
        """The declaration of operands, and an atomic that may follow any other like it.

        Its counters start at `base`, plus `stride` bytes for each kind of atomic before it.
        """
        plan = self.plan
        from_zero = [pair for pair in ATOMICS_FROM_ZERO if pair[1] in ("u32", *plan.reals)]
        name, kind = plan.choice(ATOMICS + from_zero * 2 * (stride > 0))
        if kind[0] == "f":
            value = f"{kind}({self.any.integer('i8', 1)} % 8)"  # Sums of these are exact.
        elif name in ("Inc", "Dec"):
            value = "1000"
        else:
            value = self.any.integer(kind, 1) if plan.chance(0.8) else "1"
        offset = (ATOMICS + ATOMICS_FROM_ZERO).index((name, kind)) * stride
        start = f"({kind}*)({base} + {offset})"
        operands = f"{kind}* at = {start} + {self.any.index(4)};\nconst {kind} by = {value};\n"
        return operands, f"atomic{name}(at, by);\n"

    def _uniform_assignment(self) -> str:
        return f"u += {Expressions(self.plan, self.scope, Level.BLOCK).integer('u32', 2)};\n"

    def _redirection(self) -> str:
        plan = self.plan
        first, second = plan.sample(self.scope.slices, 2)
        value = plan.one_of(
            (2, lambda: f"{self.any.condition(0)} ? {first} : {second}"),
            (1, lambda: first),
            (0.5, lambda: f"Pair{{{{{first}, {second}}}}}.at[{self.any.index(2)}]"),
            (0.3, lambda: f"(u8*)((u64){first} & ~u64(15))"),
        )
        return f"{plan.choice(self.scope.pointers)} = {value};\n"

    def _element(self, name: str, size: int) -> str:
        pointer = self.plan.choice(self.scope.slices)
        return f"(({name}*){pointer})[{self.any.index(SLICE_BYTES // size)}]"

    def _vector(self, writes: bool) -> str:
        plan = self.plan
        name, (kind, count) = plan.choice(list(VECTORS.items()))
        size = bits(kind) // 8 * count
        source = self._element(name, size)
        if plan.chance(0.4):
            source = f"((const {name}*)in)[{self.any.input_index(size)}]"
        read, changed = (f"v.{plan.choice('xyzw'[:count])}" for _ in range(2))
        text = self.absorb(read, kind)
        if writes:
            text += f"{changed} ^= {self.any.integer(kind, 0)};\n{self._element(name, size)} = v;\n"
        return f"{{\n{name} v = {source};\n{text}}}\n"

    def _run(self) -> tuple[str, list[int]]:
        """Neighbouring elements, which the compiler may join into one access."""
        kind = self.plan.choice(self.plan.stored)
        count = self.plan.choice([2, 3, 4])
        first = self.plan.randint(0, SLICE_BYTES * 8 // bits(kind) - count)
        return kind, self.plan.sample(range(first, first + count), count)

    def _aligned_slice(self) -> str:
        return f"__builtin_assume_aligned({self.plan.choice(self.scope.slices)}, 16)"

    def _run_of_loads(self) -> str:
        kind, offsets = self._run()
        start, store = f"(const {kind}*)in + ({self.any.input_index(8)})", ""
        if self.plan.chance(0.5):
            start = f"({kind}*){self._aligned_slice()}"
            if not self.scope.neighbour:
                # The loads must not be joined across this, which may touch the same bytes.
                store = optional(f"({start})[t % {SLICE_BYTES * 8 // bits(kind)}] = a % 99;\n")
        loads = [self.absorb(f"({start})[{offset}]", kind) for offset in offsets]
        return f"{{\n{''.join(loads[:-1])}{store}{loads[-1]}}}\n"

    def _run_of_stores(self) -> str:
        kind, offsets = self._run()
        pointer = self._aligned_slice()
        lines = [f"(({kind}*){pointer})[{at}] = {self.any.value(kind, 0)};\n" for at in offsets]
        if self.plan.chance(0.5):
            # This may touch the same bytes, and then the stores must not be joined across it.
            lines.insert(1, self.absorb(*self.any.place(writes=False)))
        return "".join(lines)

    def _guarded_copies(self) -> str:
        """As a block fills a tile. The compiler may move the stores down, but not reorder them."""
        plan, any_ = self.plan, self.any
        kind = plan.choice([kind for kind in plan.stored if kind[0] != "f"] + ["u32"])
        size, text = bits(kind) // 8, ""
        for _ in range(plan.randint(2, 4)):
            target = f"(({kind}*)s)[{any_.index(SLICE_BYTES // size)}]"
            copy = f"{target} = ((const {kind}*)in)[{any_.input_index(size)}];\n"
            otherwise = f"else {target} = 0;\n" * plan.chance(0.3)
            text += optional(f"if ({any_.condition(0)}) {copy}{otherwise}")
        return text

    def _bytes(self) -> str:
        plan, any_ = self.plan, self.any
        size = plan.choice(["3", "4", "8", any_.index(9)])
        target, source = (plan.choice(self.scope.slices) for _ in range(2))
        if plan.chance(0.3):
            return f"memset({target} + {any_.index(24)}, {any_.integer('u8', 0)}, {size});\n"
        return f"memcpy({target} + {any_.index(8)}, {source} + 16 + {any_.index(8)}, {size});\n"

    def _record_copy(self) -> str:
        place = self._element("Record", SLICE_BYTES // 2)
        swap = f"{{\nRecord& other = {place};\nRecord old = other;\nother = r;\nr = old;\n}}\n"
        return self.plan.choice([f"r = {place};\n", f"{place} = r;\n", swap])

    def _counter(self) -> str:
        return "{\n" + "".join(self.atomic("counters", SLICE_BYTES)) + "}\n"

    def _own_atomic(self) -> str:
        """On memory that no other thread touches, the old value is defined too."""
        plan = self.plan
        kind = plan.choice(["u32", "u32", "u64"])
        pointer = f"({self.any.condition(0)} ? g : s)" if plan.has("shared") else "g"
        place = f"({kind}*){pointer} + {self.any.index(4)}"
        name = plan.choice(["Add", "Exch", "Min", "ReplaceIfOdd"])
        return self.absorb(f"atomic{name}({place}, {self.any.integer(kind, 1)})", kind)

    def _shuffle(self) -> str:
        plan, mask = self.plan, self.scope.mask
        kind = plan.choice(["u32", "i32", "u32", "u64", *plan.reals])
        width = plan.choice([32, 32, 32, 16, 8, 2])
        form = plan.choice(["", "_up", "_down", "_xor"])
        head = plan.one_of(
            (3, lambda: f"{{\nconst u32 n = {plan.randrange(1, width)};"),
            (2, lambda: f"{{\nconst u32 n = {self.any.integer('u32', 0)} % {width};"),
            (1, lambda: f"for (u32 n = {min(width // 2, 4)}; n > 0; n /= 2) {{"),
        )
        call = f"__shfl{form}_sync({mask}, {self.any.value(kind, 1)}, n, {width})"
        use = self.absorb("got", kind)
        if self.present() != WHOLE_WARP:
            source = f"source{form.title().strip('_')}(t % 32, n, {width})"
            use = f"if ({self.present()} >> {source} & 1) {use}"
        return f"{head}\nconst {kind} got = {call};\n{use}}}\n"

    def _vote(self) -> str:
        plan, mask, any_ = self.plan, self.scope.mask, self.any
        vote = plan.choice(["ballot", "ballot", "any", "all"])
        reduction = plan.choice(["add", "min", "max", "xor"])
        call = plan.one_of(
            (6, lambda: f"__{vote}_sync({mask}, {any_.condition()})"),
            (1, lambda: f"__match_any_sync({mask}, {any_.integer()} % 4)"),
            (1, lambda: f"__reduce_{reduction}_sync({mask}, {any_.integer()})"),
        )
        return self.absorb(call)

    def _barrier(self) -> str:
        form = self.plan.choice(["count", "count", "and", "or", ""])
        if not form:
            return "__syncthreads();\n"
        test = "" if form == "count" else " != 0"
        return f"u += __syncthreads_{form}({self.any.condition()}){test};\n"
