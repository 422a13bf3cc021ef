"""Expressions with no side effect, and with one defined value on every device."""

from scope import INTEGERS, SLICE_BYTES, Level, Plan, Scope, bits
from spans import optional

# In these, `a` and `b` have the result's type T, and U is an unsigned type that C++ does not
# promote. `n` is any u32, `w` T's width, `k` a constant from 1 to w - 1, and `c` a condition.
OPERATIONS = [
    *["U({a}) + U({b})", "U({a}) - U({b})", "U({a}) * U({b})", "{a} ^ {b}"] * 3,
    *["{a} & {b}", "{a} | {b}", "~{a}", "0 - U({a})", "{c} ? {a} : {b}", "{c} ? {a} : {b}"],
    *["U({a}) << {k}", "{a} >> {k}", "U({a}) << ({n} & {last})", "{a} >> ({n} & {last})"],
    # The divisor is neither 0 nor -1.
    *["{a} / T(({b} & ~2) | 1)", "{a} % T(({b} & ~2) | 1)", "{a} / {k}", "{a} % {k}"],
    *["least({a}, {b})", "most({a}, {b})", "distance({a}, {b})", "U({a}) + ({c})"],
    *["rotated(u{w}({a}), {n})", "saturatedSum(u{w}({a}), u{w}({b}))"],
]
# Signed arithmetic that cannot overflow lets the optimiser assume so.
WIDE_OPERATIONS = {
    32: [
        *["i16({a}) * i16({b}) + i8({n})", "i16({a}) - u16({b})", "__popc({a})", "__clz({a})"],
        *["__ffs({a})", "__brev({a})", "__umulhi({a}, {b})", "__mulhi({a}, {b})"],
        *["__byte_perm({a}, {b}, {n} & 0x7777)", "__funnelshift_l({a}, {b}, {n})"],
        *["least(most(i32({a}), -128), 127)", "u64({a}) * {n} >> {k}", "swapped({a})"],
    ],
    64: [
        *["i64(i32({a})) * i32({b}) - {n}", "u64({n}) << 32 | u32({a})", "__popcll({a})"],
        *["__clzll({a})", "__ffsll({a})", "__brevll({a})", "__umul64hi({a}, {b})"],
        *["__mul64hi({a}, {b})", "(u128({a}) * u64({b}) + {n}) >> {k}"],
    ],
}
# `a` and `b` are tame, as prelude.h says, so no result overflows or is subnormal. A compiler may
# fuse a product with a sum, so each product is exact or is one that it must not fuse.
REAL_OPERATIONS = [
    *["{x} + {y}", "{x} - {y}", "{x} + {a}", "T(i8({n})) * T(i16({m})) + {x}", "{a} * T(0.25)"],
    *["product({a}, {b})", "fma{f}({a}, {b}, {x})", "{a} / {b}", "sqrt{f}(fabs{f}({a}))"],
    *["fmin{f}({x}, {y})", "fmax{f}({x}, {y})", "-{x}", "copysign{f}({x}, {a})"],
    *["floor{f}({x})", "ceil{f}({x})", "trunc{f}({x})", "rint{f}({x})", "{c} ? {x} : {y}"],
]
COMPARISONS = ["<", "<=", ">", ">=", "<", ">", "==", "!="]


class Operands(dict[str, object]):
    """For str.format_map: makes only the operands that a pattern names."""

    def __getitem__(self, name: str) -> object:
        value = super().__getitem__(name)
        return value() if callable(value) else value


class Expressions:
    """Makes expressions on which all threads of `level` agree."""

    def __init__(self, plan: Plan, scope: Scope, level: Level = Level.THREAD):
        self.plan = plan
        self.scope = scope
        self.level = level
        self.varies = level == Level.THREAD

    def value(self, kind: str, depth: int = 2) -> str:
        return self.tame(kind, depth) if kind[0] == "f" else self.integer(kind, depth)

    def integer(self, kind: str = "u32", depth: int = 1) -> str:
        if depth <= 0:
            return optional(self._leaf(kind), f"{kind}(1)")
        text = self.plan.one_of(
            (7, lambda: self._operation(kind, depth - 1)),
            (1, lambda: self._operation(self.plan.choice(self.plan.integers), depth - 1)),
            (2.5, lambda: self._load(depth - 1)),
            (1.5, lambda: self._leaf(kind)),
            (bool(self.plan.reals), lambda: self._from_real(depth)),
        )
        return optional(f"{kind}({text})", f"{kind}(1)")

    def tame(self, kind: str, depth: int) -> str:
        names = self._variables([kind])
        if depth <= 0 and names and self.plan.chance(0.6):
            return self.plan.choice(names)
        return optional(f"tamed({self._real(kind, depth)})", f"{kind}(1)")

    def condition(self, depth: int = 1) -> str:
        plan = self.plan
        kind = plan.choice(plan.integers + plan.reals)
        relation = plan.choice(COMPARISONS)
        text = plan.one_of(
            (3, lambda: f"{self.value(kind, depth)} {relation} {self.value(kind, 0)}"),
            (3, lambda: f"({self.integer('u32', depth)} & {1 << plan.randrange(7)}) != 0"),
            (1, lambda: f"{self.integer('u32', depth)} % 3 {relation} 1"),
            (self.varies, lambda: f"t {relation} {plan.choice([1, 5, 16, 31, 32, 40, 64])}"),
            (depth, lambda: f"{self.condition(0)} && {self.condition(depth - 1)}"),
            (depth, lambda: f"{self.condition(0)} || {self.condition(depth - 1)}"),
        )
        return optional(f"({text})", "true")

    def index(self, count: int) -> str:
        """Below `count`."""
        plan, counters = self.plan, self._counters()
        return plan.one_of(
            (2, lambda: str(plan.randrange(count))),
            (3, lambda: f"{self.integer('u32', 0)} % {count}"),
            (3 * bool(counters), lambda: f"{plan.choice(counters)} % {count}"),
        )

    def input_index(self, size: int) -> str:
        """Into the input, from its middle, in the forms that programs use."""
        plan = self.plan
        starts = ["blockIdx.x"] + ["t", "id", "id"] * self.varies
        kind = plan.choice(["i32", "i32", "u32", "i64", "u64"])
        stride = plan.choice([1, 1, 1, 2, 3, 4] if size <= 8 else [1, 2])
        text = f"{kind}({plan.choice(starts)}) * {stride}"
        step = f"{kind}({plan.choice(self._counters() or ['1'])}) * {plan.choice([1, 1, 2, 16])}"
        return plan.one_of(
            (4, lambda: f"{text} + {step}"),
            (2 * (kind[0] == "i"), lambda: f"{step} - {text}"),
            # The first part wraps around, so its sum with the second must not be widened.
            (1, lambda: f"(u32({text}) - params.count) + {plan.randint(8, 40)}u"),
            (1, lambda: self.integer(plan.choice(["i8", "u8"]), 0)),
        )

    def place(self, writes: bool) -> tuple[str, str]:
        """A part of memory that belongs to this thread, and its type."""
        plan, scope = self.plan, self.scope
        is_free = not (writes and scope.neighbour)
        arrays = {name: scope.in_kernel and plan.has(name) for name in plan.element}
        element = plan.element
        return plan.one_of(
            (5 * is_free, lambda: self._in_slice(plan.choice(scope.slices))),
            (2 * plan.has("records"), lambda: self._field(is_free)),
            (2 * arrays["list"], lambda: (f"list[{self.index(5)}]", element["list"])),
            (2 * arrays["tile"] * is_free, lambda: ("tile[t]", element["tile"])),
            (2 * arrays["columns"], lambda: (self._column(), element["columns"])),
            (0.01, lambda: ("a", "u32")),
        )

    def neighbours_place(self) -> tuple[str, str]:
        plan = self.plan
        assert self.scope.neighbour
        rank = self.scope.neighbour(
            plan.one_of(
                (2, lambda: self.integer("u32", 0)),
                (3, lambda: f"t {plan.choice('+^')} {plan.choice([1, 2, 16, 32])}"),
            )
        )
        away = f"(i32({rank}) - i32(t)) * {SLICE_BYTES}"
        return plan.one_of(
            (1, lambda: self._in_slice(f"(g + {away})")),
            (3 * plan.has("shared"), lambda: self._in_slice(f"(s + {away})")),
            (3 * plan.has("tile"), lambda: (f"tile[{rank}]", plan.element["tile"])),
        )

    def _variables(self, kinds: list[str]) -> list[str]:
        return [v.name for v in self.scope.variables if v.kind in kinds and v.level >= self.level]

    def _counters(self) -> list[str]:
        return [name for name in self._variables(INTEGERS) if name in self.scope.counters]

    def _constant(self, kind: str) -> int:
        plan, width = self.plan, bits(kind)
        edge = (1 << plan.choice([width, width - 1, plan.randrange(width)])) - plan.randrange(2)
        return plan.choice([edge, plan.randint(1, 9), plan.getrandbits(width)]) % (1 << width)

    def _leaf(self, kind: str) -> str:
        plan, same = self.plan, self._variables([kind])
        return plan.one_of(
            (4 * bool(same), lambda: plan.choice(same)),
            (6, lambda: f"{kind}({plan.choice(self._variables(INTEGERS))})"),
            (1.5, lambda: f"{kind}({self._constant(kind):#x}u)"),
            (0.5, lambda: f"{kind}(params.{plan.choice(['small', 'half', 'wide', 'count'])})"),
            (0.3 * self.varies, lambda: f"{kind}(threadIdx.{plan.choice('xxyz')})"),
        )

    def _operation(self, kind: str, depth: int) -> str:
        plan, width = self.plan, bits(kind)
        pattern = plan.choice(OPERATIONS + WIDE_OPERATIONS.get(width, []))
        return (
            pattern.replace("T(", f"{kind}(")
            .replace("U(", f"u{max(width, 32)}(")
            .format_map(
                Operands(
                    a=lambda: self.integer(kind, depth),
                    b=lambda: self.integer(kind, plan.randint(0, depth)),
                    c=lambda: self.condition(0),
                    n=lambda: self.integer("u32", 0),
                    k=plan.randrange(1, width),
                    w=width,
                    last=width - 1,
                )
            )
        )

    def _real(self, kind: str, depth: int) -> str:
        plan = self.plan
        if depth <= 0:
            return plan.one_of(
                (3, lambda: f"{kind}({self.integer(plan.choice(INTEGERS), 0)}) / 4096"),
                (2, lambda: f"{kind}({self.tame(plan.choice(plan.reals), 0)})"),
                (1, lambda: f"{kind}({plan.uniform(-9, 9):.3f}f)"),
                (0.5, lambda: f"{kind}(params.real)"),
            )
        pattern = plan.choice(REAL_OPERATIONS).replace("T(", f"{kind}(")
        operands = Operands(
            {name: lambda: self.tame(kind, 0) for name in "ab"}
            | {name: lambda: f"({self._real(kind, depth - 1)})" for name in "xy"}
            | {name: lambda: self.integer("u32", 0) for name in "nm"}
        )
        operands.update(c=lambda: self.condition(0), f="f" * (kind == "f32"))
        return pattern.format_map(operands)

    def _from_real(self, depth: int) -> str:
        real = self.tame(self.plan.choice(self.plan.reals), depth)
        return self.plan.choice([f"bitsOf({real})", f"bitsOf({real})", f"i32({real})"])

    def _load(self, depth: int) -> str:
        plan, scope = self.plan, self.scope
        text, kind = plan.one_of(
            (3, self._input),
            (5 * self.varies, lambda: self.place(writes=False)),
            (9 * (self.varies and bool(scope.neighbour)), self.neighbours_place),
            (2 * plan.has("table"), lambda: (f"table[{self.integer('u32', depth)} % 6]", "u32")),
            (0.4, lambda: (f"params.words[{self.index(4)}]", "u32")),
        )
        return f"bitsOf(tamed({text}))" if kind[0] == "f" else text

    def _input(self) -> tuple[str, str]:
        kind = self.plan.choice(self.plan.stored)
        text = f"((const {kind}*)in)[{self.input_index(bits(kind) // 8)}]"
        return (f"__ldg(&{text})" if self.plan.chance(0.1) else text), kind

    def _in_slice(self, pointer: str) -> tuple[str, str]:
        plan = self.plan
        kind = plan.choice(plan.stored)
        qualifier = "volatile " * (plan.has("volatile") and plan.chance(0.5))
        return f"(({qualifier}{kind}*){pointer})[{self.index(SLICE_BYTES * 8 // bits(kind))}]", kind

    def _field(self, may_use_slices: bool) -> tuple[str, str]:
        plan = self.plan
        number = plan.randrange(len(plan.fields))
        record = "r"
        if may_use_slices and plan.chance(0.5):
            record = f"((Record*){plan.choice(self.scope.slices)})[{self.index(2)}]"
        return f"{record}.f{number}", plan.fields[number][0]

    def _column(self) -> str:
        plan = self.plan
        kind = plan.choice(["i32", "u32", "u64"])
        row = f"{kind}({self.index(4)}) * {plan.choice(['params.threads', 'gridDim.x * size'])}"
        return f"(({plan.element['columns']}*)columns)[{row} + {kind}(id)]"
