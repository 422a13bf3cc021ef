"""The kernel of a seed, and the source file that runs several kernels."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from actions import Actions
from scope import SLICE_BYTES, WHOLE_WARP, Level, Plan, Scope, Variable, bits
from spans import optional, plain
from statements import Statements

HERE = Path(__file__).resolve().parent
START = """\
const u32 size = blockDim.x * blockDim.y * blockDim.z;
const u32 t = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
const u32 id = blockIdx.x * size + t, warp = t / 32;
u32 u = params.words[0] + blockIdx.x * 0x9e3779b9u, a = ((const u32*)in)[id];
"""


@dataclass(frozen=True)
class Kernel:
    seed: int
    text: str  #: With the marks of spans.py.


class Frame:
    """A kernel's variables and memory: `start` gives them values, and `end` observes them."""

    def __init__(self, plan: Plan):
        self.plan = plan
        self.start = START
        self.end = ""
        # A callee gets the first two.
        variables = [Variable("u", "u32", Level.BLOCK), Variable("t", "u32", writable=False)]
        variables += [Variable("a", "u32"), Variable("warp", "u32", Level.WARP, writable=False)]
        self.actions = Actions(plan, Scope((), Level.THREAD, "", ()))
        for name, kind in zip("bcde", plan.integers[1:3] + plan.reals, strict=False):
            variables.append(Variable(name, kind))
            self.start += f"{kind} {name} = {self._first_value(kind)};\n"
            self.end += optional(self.actions.absorb(name, kind))
        slices = self._add_slices()
        pointers = ("p", "q")[: len(slices) - 1]
        for pointer in pointers:
            first, second = plan.sample(slices, 2)
            self.start += f"u8* {pointer} = a & {1 << plan.randrange(8)} ? {first} : {second};\n"
        self._add_arrays()
        self.scope = Scope(
            tuple(variables), Level.BLOCK, self._add_mask(), (*slices, *pointers * 2), pointers
        )

    def _first_value(self, kind: str, offset: str = "") -> str:
        spread = f"0x{self.plan.getrandbits(64) | 1:x}ull"
        if bits(kind) < 64 or kind[0] == "f":
            spread = f"0x{self.plan.getrandbits(32) | 1:x}u >> {max(0, 32 - bits(kind))}"
        value = f"(a{offset}) * {spread}"
        return f"tamed({kind}(i32({value})) / 65536)" if kind[0] == "f" else f"{kind}({value})"

    def _add_array(self, elements: str, kind: str, count: int) -> None:
        loop = f"#pragma unroll 1\nfor (u32 i = 0; i < {count}; ++i) "
        self.start += f"{loop}{elements}[i] = {self._first_value(kind, ' + i')};\n"
        self.end += optional(loop + self.actions.absorb(f"{elements}[i]", kind))

    def _add_slices(self) -> list[str]:
        plan, slices = self.plan, ["g"]
        self.start += f"u8* const g = own + id * {SLICE_BYTES};\n"
        if not plan.has("restrict") and plan.chance(0.4):
            self.start += f"u8* const h = sameAsOwn + id * {SLICE_BYTES};\n"
            slices.append("h")
        kind = plan.stored[0]
        count = SLICE_BYTES * 8 // bits(kind)
        if plan.has("shared"):
            if plan.chance(0.3):
                self.start += "u8* const slab = dynamicShared();\n"
            else:
                self.start += f"__shared__ __align__(16) {kind} slab[{plan.threads * count}];\n"
            self.start += f"u8* const s = (u8*)slab + t * {SLICE_BYTES};\n"
            slices.append("s")
        if plan.has("local"):
            self.start += f"__align__(16) {kind} stack[{count}];\nu8* const l = (u8*)stack;\n"
            slices.append("l")
        for name in slices:
            if name in "sl":
                self._add_array(f"(({kind}*){name})", kind, count)
        return slices

    def _add_arrays(self) -> None:
        plan = self.plan
        if plan.has("list"):
            self.start += f"{plan.element['list']} list[5];\n"
            self._add_array("list", plan.element["list"], 5)
        if plan.has("tile"):
            kind = plan.element["tile"]
            self.start += f"__shared__ {kind} tile[{plan.threads}];\n"
            self.start += f"tile[t] = {self._first_value(kind)};\n"
            self.end += optional(self.actions.absorb("tile[t]", kind))
        if plan.has("records"):
            self.start += "Record r = ((const Record*)in)[id];\n"
            for number, (kind, _) in enumerate(plan.fields):
                self.end += optional(self.actions.absorb(f"r.f{number}", kind))

    def _add_mask(self) -> str:
        plan = self.plan
        if not plan.has("warps") or plan.has("exits") or plan.threads % 32 == 0:
            return WHOLE_WARP
        self.start += "const u32 m = size - warp * 32 < 32 ? (1u << size % 32) - 1 : 0xffffffffu;\n"
        return "m"


def declarations(plan: Plan) -> str:
    text = ""
    if plan.has("records"):
        fields = (
            f"{kind} f{number}{f' : {width}' * (width < bits(kind))};\n"
            for number, (kind, width) in enumerate(plan.fields)
        )
        text += f"struct Record {{\n{''.join(fields)}}};\n"
    if plan.has("table"):
        space = plan.choice(["__constant__", "__device__", "__device__ const"])
        kind = plan.choice(plan.integers)
        values = ", ".join(f"{kind}({plan.getrandbits(bits(kind)):#x}u)" for _ in range(6))
        text += f"{space} {kind} table[6] = {{{values}}};\n"
    return text


def generate(seed: int) -> Kernel:
    plan = Plan(seed)
    frame = Frame(plan)
    statements = Statements(plan, frame.scope)
    body = ""
    while plan.statements_left > 0:
        body += statements.any_statement()
    pointer = "u8* __restrict__" if plan.has("restrict") else "u8*"
    buffers = ", ".join(f"{pointer} {name}" for name in ("own", "columns", "counters"))
    bounds = f"__launch_bounds__({plan.threads}) " * plan.chance(0.2)
    head = f"kernel(const {pointer} in, {buffers}, u8* sameAsOwn, u32* results, Params params)"
    text = f"{declarations(plan)}__global__ void {bounds}{head} {{\n"
    text += f"{frame.start}{body}{frame.end}results[id] = a ^ u;\n}}\n"
    shape = ", ".join(map(str, (plan.blocks, *plan.block)))
    return Kernel(seed, f"{text}const Launch launch = {{kernel, {seed}u, {shape}}};\n")


def source_file(kernels: Sequence[Kernel]) -> str:
    """A whole program, which prints a line for each kernel."""
    text = (HERE / "prelude.cuh").read_text()
    for number, kernel in enumerate(kernels):
        text += f"\nnamespace k{number} {{\n{plain(kernel.text)}}}\n"
    launches = ", ".join(f"k{number}::launch" for number in range(len(kernels)))
    return f"""{text}
int main(int count, char** words) {{
  const Launch launches[] = {{{launches}}};
  return runAll(launches, {len(kernels)}, count, words);
}}
"""
