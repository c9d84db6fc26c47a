"""Random fragment shaders for debugger.py: each statement has a line, and many values are dead."""

import random

HEAD = """#version 450
#extension GL_EXT_control_flow_attributes : require
layout(constant_id = 0) const int choice = 1;
layout(constant_id = 1) const bool wanted = true;
layout(location = 0) flat in ivec4 given;
layout(location = 0) out ivec4 color;
layout(binding = 0) buffer Sink { int sink; };
struct Pair { int n; ivec4 v; int a[4]; };
int total;
ivec4 carried;"""
STARTS = {
    "int": "{0}",
    "ivec4": "ivec4({0}, {1}, {2}, 7)",
    "int[4]": "int[4]({0}, 5, {1}, {2})",
    "Pair": "Pair({0}, given + {1}, int[4](1, {2}, 3, 4))",
}


class Writer:
    def __init__(self, seed: int) -> None:
        self.rng = random.Random(seed)
        self.lines = [HEAD]
        self.variables = [("int", "total"), ("ivec4", "carried"), ("ivec4", "color")]
        self.counters: list[str] = []
        self.functions: list[str] = []

    def name(self) -> str:
        return f"x{len(self.lines)}"

    def index(self) -> str:
        if self.rng.random() < 0.8:
            return str(self.rng.randrange(4))
        return self.rng.choice(["given.x", "choice", *self.counters * 3]) + " & 3"

    def scalar_place(self) -> str:
        kind, name = self.rng.choice(self.variables)
        if kind == "Pair":
            return name + self.rng.choice([".n", f".v[{self.index()}]", f".a[{self.index()}]"])
        return name if kind == "int" else f"{name}[{self.index()}]"

    def vector_place(self) -> str:
        suffixes = {"ivec4": "", "Pair": ".v"}
        return self.rng.choice([n + suffixes[k] for k, n in self.variables if k in suffixes])

    def scalar(self, depth: int = 1) -> str:
        if depth and self.rng.random() < 0.4:
            return f"({self.scalar(depth - 1)} {self.rng.choice('+-*^&')} {self.scalar(0)})"
        others = [str(self.rng.randrange(9)), f"given[{self.rng.randrange(4)}]", "choice"]
        return self.rng.choice([*others, *self.counters, self.scalar_place(), self.scalar_place()])

    def vector(self) -> str:
        a, b = self.vector_place(), self.vector_place()
        lanes = ", ".join(f"{a}.{lane} * {b}.{lane}" for lane in "xyzw")
        return self.rng.choice(
            [f"{a} + {b}", f"ivec4({a}.zx, {b}.yw)", "given * 3", f"ivec4({lanes})",
             f"ivec4({self.scalar()}, {a}.yz, {self.scalar()})"]
        )  # fmt: skip

    def test(self) -> str:
        given = f"given[{self.rng.randrange(4)}] > {self.rng.choice(['1', *self.counters])}"
        return self.rng.choice([given, given, f"({self.scalar()} & 1) == 0", "wanted", "!wanted"])

    def declare(self) -> None:
        kind, name = self.rng.choice(["int", "int", *STARTS]), self.name()
        start = STARTS[kind].format(self.scalar(), self.scalar(), self.scalar())
        start = self.rng.choice([start, *(n for k, n in self.variables if k == kind)])
        self.lines.append(f"{kind} {name} = {start};")
        self.variables.append((kind, name))

    def assign(self) -> None:
        if self.rng.random() < 0.25:
            self.lines.append(f"{self.vector_place()} = {self.vector()};")
        elif self.rng.random() < 0.15:
            name = self.rng.choice([n for k, n in self.variables if k in ("ivec4", "int[4]")])
            for index in range(4):
                self.lines.append(f"{name}[{index}] = {self.scalar(0)};")
                self.lines += ["sink = 1;"] * self.rng.randrange(2)
        else:
            self.lines.append(f"{self.scalar_place()} = {self.scalar()};")

    def block(self, head: str, depth: int, jumps: list[str]) -> None:
        known = len(self.variables)
        self.lines.append(head + " {")
        self.statements(self.rng.randrange(1, 4), depth, jumps)
        if head.startswith("if") and self.rng.random() < 0.4:
            self.lines.append(self.rng.choice(jumps))
        self.lines.append("}")
        del self.variables[known:]

    def loop(self, depth: int, jumps: list[str]) -> None:
        counter, mark = self.name(), self.rng.choice(["", "[[unroll]] ", "[[unroll]] "])
        end = self.rng.choice(["1", "2", "3", "choice", "(given.y & 3)"])
        self.counters.append(counter)
        head = f"{mark}for (int {counter} = 0; {counter} < {end}; {counter}++)"
        self.block(head, depth, [jumps[0], "break;", "break;", "continue;"])
        self.counters.pop()

    def statements(self, count: int, depth: int, jumps: list[str]) -> None:
        for _ in range(count):
            kind = self.rng.randrange(12 if depth else 8)
            if kind < 1:
                self.declare()
            elif kind < 5 or (kind == 7 and not self.functions):
                self.assign()
            elif kind < 7:
                self.lines.append(f"sink = {self.rng.choice(['0', self.scalar()])};")
            elif kind == 7:
                name, callee = self.name(), self.rng.choice(self.functions)
                self.lines.append(f"int {name} = {callee}({self.scalar()}, {self.vector_place()});")
                self.variables.append(("int", name))
            elif kind < 10:
                self.block(f"if ({self.test()})", depth - 1, jumps)
                if self.rng.random() < 0.5:
                    self.block("else", depth - 1, jumps)
            else:
                self.loop(depth - 1, jumps)

    def function(self) -> None:
        name, known = self.name(), len(self.variables)
        self.lines.append(f"int {name}(int {name}n, inout ivec4 {name}v) {{")
        self.variables += [("int", name + "n"), ("ivec4", name + "v")]
        self.statements(self.rng.randrange(3, 12), 2, [f"return {name}n;"])
        self.lines += [f"return {self.scalar()};", "}"]
        del self.variables[known:]
        self.functions.append(name)


def program(seed: int) -> str:
    writer = Writer(seed)
    for _ in range(writer.rng.randrange(4)):
        writer.function()
    writer.lines += ["void main() {", "total = 0;", "carried = given;", "color = ivec4(0);"]
    for _ in range(3):
        writer.declare()
    writer.statements(16, 3, ["sink = 2;"])
    return "\n".join([*writer.lines, "sink = 3;", "}", ""])
