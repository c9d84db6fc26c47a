"""A random call tree of GLSL functions: the layers of a material, or the steps of an effect."""

import random
from dataclasses import dataclass, field

from expressions import SURFACE_FIELDS, TYPES, Local, Scope

STATEMENTS_PER_FUNCTION = (8, 60)
# Only functions that come to this few statements, callees included, get several callers.
LARGEST_SHARED = 25


@dataclass
class Function:
    name: str
    result: int
    inputs: list[int]
    output: int  # the width of its out parameter, or 0
    surface: str  # how it takes the surface: "in", "inout" or "" for not at all
    weight: int = 0


@dataclass
class Program:
    rng: random.Random
    taps: float  # the weight of texture taps and filter loops among the statements
    has_derivatives: bool
    switches: list[str]  # compile-time conditions that turn features on
    switched: float  # the share of features that are behind one
    shared: list[Function] = field(default_factory=list)
    text: list[str] = field(default_factory=list)
    count: int = 0

    def define(self, statements: int, surface: str) -> Function:
        """Adds a function that has about this many statements, with the callees that it adds."""
        self.count += 1
        scope = Scope(self.rng, bool(surface))
        inputs = [2] + [scope.width() for _ in range(self.rng.randrange(3))]
        output = scope.width() if self.rng.random() < 0.3 else 0
        function = Function(f"node{self.count}", scope.width(), inputs, output, surface)
        self.text.append(Body(self, function, scope).write(statements))
        if function.weight <= LARGEST_SHARED:
            self.shared.append(function)
        return function


class Body:
    """Writes one function."""

    def __init__(self, program: Program, function: Function, scope: Scope) -> None:
        self.program, self.function, self.scope = program, function, scope
        self.rng = program.rng
        self.lines: list[str] = []
        self.names = 0
        self.nesting = 0

    def write(self, statements: int) -> str:
        function = self.function
        self.scope.locals = [Local(f"in{i}", width) for i, width in enumerate(function.inputs)]
        parameters = [f"{TYPES[local.width]} {local.name}" for local in self.scope.locals]
        if function.surface:
            parameters.append(f"{function.surface} Surface surface")
        if function.output:
            parameters.append(f"out {TYPES[function.output]} extra")
            self.lines.append(f"extra = {self.scope.literal(function.output)};")

        own = min(statements, self.rng.randint(*STATEMENTS_PER_FUNCTION))
        shares = [self.rng.uniform(0.3, 1) for _ in range(self.rng.randint(2, 5))]
        callees = [int((statements - own) * share / sum(shares)) for share in shares]
        for size in callees:
            self.statements(max(own // len(callees), 1))
            if size >= 4:
                self.feature(size)

        if function.output:
            self.lines.append(f"extra += {self.scope.value(function.output)};")
        self.lines.append(f"return {self.gather(function.result, 0)};")
        head = f"{TYPES[function.result]} {function.name}({', '.join(parameters)}) {{"
        return "\n    ".join([head, *self.lines]) + "\n}\n"

    def declare(self, width: int, value: str) -> Local:
        self.names += 1
        local = Local(f"local{self.names}", width)
        self.lines.append(f"{TYPES[width]} {local.name} = {value};")
        self.scope.locals.append(local)
        return local

    def gather(self, width: int, first: int) -> str:
        """Uses nearly all unread variables from `first` on. Real graphs leave a few loose ends."""
        terms = [self.scope.value(width, 1)]
        terms += [self.scope.read(local, width) for local in self.scope.locals[first:]
                  if not local.read and (self.rng.random() < 0.95 or local.from_call)]
        return " + ".join(terms)

    def statements(self, count: int) -> None:
        kinds = {self.compute: 50.0, self.update: 12, self.tap: self.program.taps,
                 self.call_shared: 3, self.set_surface: 3, self.noise: 0.3}
        if self.nesting < 2:
            kinds |= {self.branch: 3, self.loop: 1, self.blend_mode: 0.5, self.leave_early: 1,
                      self.filter: self.program.taps / 6}
        end = self.function.weight + count
        while self.function.weight < end:
            self.function.weight += 1
            self.rng.choices(list(kinds), list(kinds.values()))[0]()

    def block(self, head: str, target: Local, callee_size: int = 0, tail: str = "") -> None:
        """A nested block whose work ends up in `target`."""
        first = len(self.scope.locals)
        self.lines.append(head + " {")
        self.nesting += 1
        self.statements(self.rng.randint(1, 4))
        if callee_size:
            self.call_new(callee_size)
        self.lines.append(f"{target.name} += {self.gather(target.width, first)};{tail} }}")
        self.nesting -= 1
        del self.scope.locals[first:]
        target.read = False
        target.from_call |= callee_size > 0

    def condition(self) -> str:
        test = f"{self.scope.variable(1)} > {self.scope.operand(1)}"
        return self.rng.choice([test, test, f"{self.mode()} != 0", f"{self.mode()} > 1 && {test}"])

    def mode(self) -> str:
        return f"parameters.modes[{self.rng.randrange(16)}].{self.rng.choice('xyzw')}"

    def compute(self) -> Local:
        width = self.scope.width()
        return self.declare(width, self.scope.value(width))

    def update(self) -> None:
        local = self.rng.choice(self.scope.locals[-6:])
        width = self.rng.randint(1, local.width)
        part = "" if width == local.width else "." + "xyzw"[:width]
        operator = self.rng.choice(["+=", "*=", "=" if part else "-="])
        self.lines.append(f"{local.name}{part} {operator} {self.scope.value(width)};")
        local.read = False

    def sample(self, uv: str) -> str:
        image = f"maps[{self.rng.randrange(12)}]"
        if self.program.has_derivatives and self.nesting == 0 and self.rng.random() < 0.7:
            return f"texture({image}, {uv})"
        return f"textureLod({image}, {uv}, 0.0)"

    def tap(self) -> None:
        self.declare(4, self.sample(self.scope.value(2, 1)))

    def noise(self) -> None:
        self.declare(1, f"value_noise({self.scope.variable(2)} * {self.scope.uniform(1)})")

    def set_surface(self) -> None:
        if self.function.surface == "inout":
            width = self.rng.choice([1, 3])
            name = f"surface.{self.rng.choice(SURFACE_FIELDS[width])}"
            self.lines.append(f"{name} = mix({name}, {self.scope.value(width)}, "
                              f"{self.scope.uniform(1)});")

    def branch(self) -> None:
        target = self.compute()
        self.block(f"if ({self.condition()})", target)
        if self.rng.random() < 0.4:
            self.block("else", target)

    def loop(self) -> None:
        target = self.compute()
        trips = self.rng.choice(["frame.taps", "frame.taps", "3", "16"])
        leave = f" if ({self.scope.read(target, 1)} > {self.scope.uniform(1)}) break;"
        self.block(f"for (int i = 0; i < {trips}; i++)", target, tail=self.rng.choice(["", leave]))

    def blend_mode(self) -> None:
        target = self.compute()
        self.lines.append(f"switch ({self.mode()}) {{")
        for case in range(self.rng.randint(2, 5)):
            self.block(f"case {case}:", target, tail=" break;")
        self.lines.append("}")

    def leave_early(self) -> None:
        unread = [local for local in self.scope.locals if not local.read]
        condition, result = self.condition(), self.scope.value(self.function.result)
        self.lines.append(f"if ({condition}) return {result};")
        for local in unread:
            local.read = False

    def filter(self) -> None:
        taps = self.rng.choice([3, 4, 5, 9])
        weights = ", ".join(self.scope.literal(1) for _ in range(taps))
        uv = f"{self.scope.variable(2)} + frame.texel * float(tap - {taps // 2})"
        total = self.declare(4, "vec4(0.0)").name
        hint = self.rng.choice(["", "[[unroll]] "])
        self.lines += [f"float {total}_weights[{taps}] = float[]({weights});",
                       f"{hint}for (int tap = 0; tap < {taps}; tap++)",
                       f"    {total} += {self.sample(uv)} * {total}_weights[tap];"]
        self.function.weight += 3

    def call(self, callee: Function) -> None:
        arguments = [self.scope.operand(width) if index else self.scope.variable(width)
                     for index, width in enumerate(callee.inputs)]
        if callee.surface:
            arguments.append("surface")
        if callee.output:
            arguments.append(self.declare(callee.output, f"{TYPES[callee.output]}(0.0)").name)
        self.declare(callee.result, f"{callee.name}({', '.join(arguments)})").from_call = True

    def call_shared(self) -> None:
        callable_here = [function for function in self.program.shared[-40:]
                         if self.function.surface or not function.surface]
        if callable_here:
            callee = self.rng.choice(callable_here)
            self.call(callee)
            self.function.weight += callee.weight // 4

    def call_new(self, size: int) -> None:
        passed_on = self.function.surface and (size > 100 or self.rng.random() < 0.5)
        surface = self.rng.choice(["in", self.function.surface]) if passed_on else ""
        callee = self.program.define(size, surface)
        self.call(callee)
        self.function.weight += callee.weight

    def feature(self, size: int) -> None:
        """Calls a new function: always, behind a compile-time switch, or behind a run-time test."""
        roll = self.rng.random()
        if roll < self.program.switched and size < 1000:
            self.block(f"if ({self.rng.choice(self.program.switches)})", self.compute(), size)
        elif roll > 0.85:
            self.block(f"if ({self.condition()})", self.compute(), size)
        else:
            self.call_new(size)
