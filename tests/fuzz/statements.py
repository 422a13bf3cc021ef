"""Control flow, calls, and the exchange of data between threads.

Every statement is well defined whatever comes before and after it, so any may be left out.
"""

from dataclasses import replace

from actions import Actions
from expressions import Expressions
from scope import SLICE_BYTES, Level, Plan, Scope, Variable
from spans import optional

DEEPEST = 4


def block(plan: Plan, scope: Scope, most: int = 3) -> str:
    inner = Statements(plan, replace(scope, depth=scope.depth + 1))
    text = inner.any_statement()
    for _ in range(plan.randrange(most)):
        if plan.statements_left > 0:
            text += inner.any_statement()
    return text


class Callee:
    """The signature of a device function, for which any number of bodies can be made."""

    def __init__(self, plan: Plan, caller: Scope):
        self.plan = plan
        self.kind = plan.choice(plan.integers + plan.reals)
        self.record = f", Record{plan.choice(['', '&'])} r" * plan.has("records")
        variables = (Variable("a", "u32"), Variable("b", self.kind), *caller.variables[:2])
        self.scope = Scope(
            variables,
            caller.level,
            "m",
            ("p", "q"),
            ("p", "q"),
            in_kernel=False,
            depth=caller.depth + 1,
        )

    def arguments(self, mask: str, *others: str) -> str:
        """The others are for `b`, `p`, `q` and `calls`."""
        return f"(in, params, t, id, {mask}, u, a, {', '.join(others)}{', r' * bool(self.record)})"

    def definition(self, recurses: bool = False) -> str:
        result = f"return {Expressions(self.plan, self.scope).integer()};"
        scope = self.scope.with_jumps(result)
        after = ""
        if recurses:
            again = f"const u32 got = run{self.arguments('m', 'b', 'q', 'p', 'calls - 1')};"
            after = optional(f"if (calls > 0) {{\n{again}\na ^= got;\n}}\n")
            after += block(self.plan, scope, 1)
        same = "const u8* in, const Params& params, u32 t, u32 id, u32 m, u32& u, u32& a"
        head = f"__device__ u32 run({same}, {self.kind} b, u8* p, u8* q, int calls{self.record})"
        return f"{head} {{\n{block(self.plan, scope, 2)}{after}{result}\n}}\n"


class Statements:
    def __init__(self, plan: Plan, scope: Scope):
        self.plan = plan
        self.scope = scope
        self.any = Expressions(plan, scope)
        self.actions = Actions(plan, scope)

    def any_statement(self) -> str:
        plan, scope = self.plan, self.scope
        plan.statements_left -= 1
        nests = plan.statements_left > 0 and scope.depth < DEEPEST
        is_free = scope.in_kernel and not scope.neighbour
        warp = plan.has("warps") and scope.level >= Level.WARP
        barrier = plan.has("barriers") and scope.level == Level.BLOCK
        text = plan.one_of(
            (10, self.actions.any_action),
            (4 * bool(scope.jumps), self._jump),
            (1.5 * self._may_exit(), self._exit),
            (2 * nests, self._branch),
            (2.5 * nests, self._loop),
            (0.8 * nests, self._switch),
            (2 * (nests and plan.has("gotos")), self._labels),
            (2.5 * (nests and is_free and plan.has("calls")), self._call),
            (1 * (is_free and plan.has("columns")), self._grid_stride_loop),
            (4 * (barrier and is_free), lambda: self._exchange(Level.BLOCK)),
            (1.5 * (barrier and is_free and plan.has("atomics")), self._atomics_between_barriers),
            (1.5 * (warp and is_free), lambda: self._exchange(Level.WARP)),
            (3 * (warp and nests), self._masked_branch),
            (1.5 * (warp and nests), self._shrinking_loop),
            (1 * (warp and nests), self._groups),
            (0.5 * warp, self._meeting_across_arms),
        )
        return optional(text)

    def _some_threads(self) -> Scope:
        """The scope of a statement whose conditions hold for all, for a warp, or for one thread."""
        plan, scope = self.plan, self.scope
        weights = [2, 2 * plan.has("warps"), 1 + 3 * plan.has("barriers")]
        if scope.jumps and plan.chance(0.5):
            return scope
        return scope.narrowed(min(scope.level, plan.choices(list(Level), weights)[0]))

    def _agreed(self, scope: Scope) -> Expressions:
        return Expressions(self.plan, scope, scope.level)

    def _condition(self, scope: Scope) -> str:
        if scope.level == Level.WARP and self.plan.chance(0.5):
            vote = self.plan.choice(["any", "all"])
            return optional(f"(__{vote}_sync({scope.mask}, {self.any.condition(0)}))", "true")
        return self._agreed(scope).condition()

    def _jump(self) -> str:
        before = self.actions.assignment() if self.plan.chance(0.3) else ""
        jump = self.plan.choice(self.scope.jumps)
        return f"if ({self._condition(self.scope)}) {{\n{optional(before)}{jump}\n}}\n"

    def _may_exit(self) -> bool:
        return self.scope.in_kernel and self.plan.has("exits")

    def _exit(self) -> str:
        """Barriers and warp operations do not wait for a thread that has ended."""
        leaves = f"{self.any.condition()} && {self.any.condition(0)}"
        return f"if ({leaves}) {{\nresults[id] = a;\nreturn;\n}}\n"

    def _branch(self) -> str:
        scope = self._some_threads()
        text = f"if ({self._condition(scope)}) {{\n{block(self.plan, scope)}}}"
        if self.plan.chance(0.5):
            text += optional(f" else {{\n{block(self.plan, scope, 2)}}}")
        return text + "\n"

    def _loop(self) -> str:
        plan, scope = self.plan, self._some_threads()
        i, kind = plan.name("n"), plan.choice(["i32", "i32", "u32", "u8", "i16", "i64", "u64"])
        count = plan.one_of(
            (4, lambda: f"{kind}({self._agreed(scope).integer()} % {plan.choice([4, 5, 8])})"),
            (1, lambda: f"{kind}(params.count)"),
            (0.7, lambda: str(plan.choice([2, 3, 4, 8]))),
        )
        body = block(plan, scope.with_counter(i, kind).with_jumps("break;", "continue;"))
        hint = plan.choices(["", "#pragma unroll 1\n", "#pragma unroll 2\n"], [6, 3, 1])[0]
        end = f"{i}End"
        start, head, tail = plan.choice(
            [("0", f"for (; {i} < {end}; ++{i})", "")] * 3
            + [
                ("0", f"for (; {i} <= {end}; {i} += 2)", ""),
                (end, f"while ({i}-- > 0)", ""),
                ("0", "do", f" while (++{i} < {end});"),
            ]
        )
        counters = f"{kind} {end} = {count}, {i} = {start};\n"
        after = optional(self.actions.absorb(i, kind)) if plan.chance(0.3) else ""
        return f"{{\n{counters}{hint}{head} {{\n{body}}}{tail}\n{after}}}\n"

    def _grid_stride_loop(self) -> str:
        plan = self.plan
        kind, element = plan.choice(["i32", "u32", "u64"]), plan.element["columns"]
        i = plan.name("n")
        counter = Variable(i, kind, writable=False)
        scope = replace(self.scope, variables=(*self.scope.variables, counter))
        body = Actions(plan, scope).update(f"(({element}*)columns)[{i}]", element)
        end = f"{kind}(params.threads * 4 - params.small)"
        return f"for ({kind} {i} = id; {i} < {end}; {i} += gridDim.x * size) {body}"

    def _switch(self) -> str:
        plan, scope = self.plan, self._some_threads()
        labels = [f"case {value}" for value in plan.sample(range(6), plan.randint(2, 3))]
        if plan.chance(0.6):
            labels.insert(plan.randint(0, len(labels)), "default")
        cases = ""
        for label in labels:
            body = block(plan, scope.with_jumps("break;"), 1) if plan.chance(0.8) else ""
            cases += optional(f"{label}:;\n{body}" + "break;\n" * plan.chance(0.6))
        # Without the plus, GCC takes some of these for declarations.
        return f"switch (+{self._agreed(scope).integer()} % 6) {{\n{cases}}}\n"

    def _labels(self) -> str:
        """Jumps forwards and back, which make loops with several entries."""
        plan, scope = self.plan, self._some_threads()
        labels = [plan.name("label") for _ in range(plan.randint(2, 3))]
        fuel, end = plan.name("fuel"), plan.name("end")
        jumps = [f"if (--{fuel} > 0) goto {label};" for label in labels]
        scope = scope.with_jumps(*jumps, f"goto {end};")
        text = optional(f"if ({self._condition(scope)}) goto {plan.choice(labels[1:])};\n")
        for label in labels:
            text += f"{label}:;\n{block(plan, scope, 1)}"
            if label == labels[-1] or plan.chance(0.4):
                text += optional(f"if ({self._condition(scope)}) {plan.choice(jumps)}\n")
        return f"{{\nint {fuel} = 4;\n{text}{end}:;\n}}\n"

    def _call(self) -> str:
        plan = self.plan
        form = plan.choices(["direct", "recursive", "pointer", "virtual"], [6, 1, 1, 1])[0]
        scope = self._some_threads() if form == "direct" else self.scope.narrowed(Level.THREAD)
        callee, name = Callee(plan, scope), plan.name("Callee")
        slices = [plan.choice(scope.slices) for _ in range(2)]
        value = self.any.value(callee.kind, 0)
        arguments = callee.arguments(scope.mask, value, *slices, self.any.index(3))
        if form in ("direct", "recursive"):
            prefix = "static" + plan.choice(["", " __noinline__"])
            text = f"struct {name} {{\n{prefix} {callee.definition(form == 'recursive')}}};\n"
            function = f"{name}::run"
        else:
            prefix = "virtual" if form == "virtual" else "static"
            text = f"struct {name} {{\n{prefix} {callee.definition()}}} first;\n"
            text += f"struct Other : {name} {{\n{prefix} {callee.definition()}}} second;\n"
            choice = self.any.condition(0)
            function = f"({choice} ? &{name}::run : &Other::run)"
            if form == "virtual":
                function = f"({choice} ? &first : &second)->run"
        return f"{{\n{text}const u32 got = {function}{arguments};\n{self.actions.absorb('got')}}}\n"

    def _exchange(self, level: Level) -> str:
        plan, mask, lanes = self.plan, self.scope.mask, self.plan.name("lanes")

        def neighbour(number: str) -> str:
            return f"({number}) % size" if level == Level.BLOCK else f"near({lanes}, t, {number})"

        barrier = "__syncthreads();\n" if level == Level.BLOCK else f"__syncwarp({mask});\n"
        scope = replace(self.scope, neighbour=neighbour, jumps=())
        write = optional(self.actions.update(*self.any.place(writes=True)))
        read = optional(self.actions.absorb(*Expressions(plan, scope).neighbours_place()))
        more = block(plan, scope, 2) if plan.statements_left > 0 and plan.chance(0.5) else ""
        start = f"const u32 {lanes} = {self.actions.present()};\n" * (level == Level.WARP)
        return f"{{\n{start}{write}{barrier}{read}{more}{barrier}}}\n"

    def _atomics_between_barriers(self) -> str:
        own = "s" if self.plan.has("shared") else "g"
        operands, atomic = self.actions.atomic(f"{own} - i32(t & ~1) * {SLICE_BYTES}", 0)
        guarded = f"__syncthreads();\nif (takesPart) {atomic}__syncthreads();\n"
        return f"{{\n{operands}const bool takesPart = {self.any.condition(0)};\n{guarded}}}\n"

    def _masked_branch(self) -> str:
        plan, scope = self.plan, self.scope
        taken, mask = plan.name("taken"), plan.name("m")
        if plan.chance(0.3):
            lanes = plan.choice([0xFFFF, 0x55555555, 0xFF00FF00, 1, plan.getrandbits(32)])
            text = f"const u32 {mask} = {scope.mask} & {lanes:#x}u;\n"
            text += f"const bool {taken} = {mask} >> t % 32 & 1;\n"
        else:
            text = f"const bool {taken} = {self.any.condition()};\n"
            text += f"const u32 {mask} = __ballot_sync({scope.mask}, {taken});\n"
        text += f"if ({taken}) {{\n{block(plan, scope.narrowed(Level.WARP, mask))}}}"
        if plan.chance(0.5):
            others = scope.narrowed(Level.WARP, f"({scope.mask} & ~{mask})")
            text += optional(f" else {{\n{block(plan, others, 2)}}}")
        return f"{{\n{text}\n}}\n"

    def _shrinking_loop(self) -> str:
        """Lanes leave one by one, and those that stay go on working together."""
        plan = self.plan
        i, mask = plan.name("n"), plan.name("m")
        scope = self.scope.narrowed(Level.WARP, mask).with_counter(i, "u32")
        stays = f"{i} < {Expressions(plan, scope).integer()} % 8"
        head = f"const bool stays = {stays};\n{mask} = __ballot_sync({mask}, stays);\n"
        body = block(plan, scope.with_jumps("break;", "continue;"))
        start = f"for (u32 {i} = 0, {mask} = {self.scope.mask};; ++{i})"
        return f"{start} {{\n{head}if (!stays) break;\n{body}}}\n"

    def _groups(self) -> str:
        """Groups of a warp's lanes make the same calls, each with its own mask."""
        plan, outer = self.plan, self.scope.mask
        mask, width = plan.name("m"), plan.choice([4, 8, 16])
        lanes = plan.one_of(
            (2, lambda: f"{outer} & {(1 << width) - 1:#x}u << (t & {32 - width})"),
            (1, lambda: f"__match_any_sync({outer}, {self.any.integer()} % 3)"),
        )
        body = block(plan, self.scope.narrowed(Level.WARP, mask))
        return f"{{\nconst u32 {mask} = {lanes};\n{body}}}\n"

    def _meeting_across_arms(self) -> str:
        """Since compute capability 7.0, lanes meet at different calls that have the same mask."""
        mask, alone = self.scope.mask, Actions(self.plan, self.scope.narrowed(Level.THREAD))
        shuffles = self.plan.chance(0.6)

        def arm() -> str:
            lane = f"near(lanes, t, {self.any.integer('u32', 0)}) % 32"
            call = f"__shfl_sync({mask}, {self.any.integer()}, {lane})"
            if not shuffles:
                call = f"__ballot_sync({mask}, {self.any.condition(0)})"
            leave = optional(self._exit()) if self._may_exit() and not shuffles else ""
            return f"{{\n{leave}{optional(alone.any_action())}{alone.absorb(call)}}}"

        branch = f"if ({self.any.condition()}) {arm()} else {arm()}\n"
        return f"{{\nconst u32 lanes = {self.actions.present()};\n{branch}}}\n"
