"""Pairs of shaders that differ tenfold along one axis, named AXIS.1x and AXIS.10x."""

from typing import Callable

HEAD = """#version 450
layout(binding = 0) buffer Data { int count; float values[]; } data;
"""


def each(count: int, line: str) -> str:
    """Repeats a line, with # standing for its number."""
    return "".join(line.replace("#", str(i)) + "\n" for i in range(count))


def main(body: str, before: str = "") -> str:
    return (f"{HEAD}{before}void main() {{\nfloat x = data.values[0], y = data.values[1];\n"
            f"{body}data.values[0] = x + y;\n}}\n")


def block_length(n: int) -> str:
    return main(each(n, "x = x * y + data.values[#]; y = max(y, x); data.values[# + 2] = y;"))


def branches(n: int) -> str:
    return main(each(n, "if (x > data.values[#]) { x *= y; data.count = #; } else y += x;"))


def live_variables(n: int) -> str:
    """All are live round a loop and across a branch."""
    return main(each(n, "float v# = data.values[#];")
                + "for (int i = 0; i < data.count; i++) if (x < y) {\n"
                + each(n, "v# *= x; x += v#;") + "}\n" + each(n, "y += v#;"))


def variables_and_branches(n: int) -> str:
    """Both grow together, and each variable lives across all the branches."""
    return main(each(n, "float v# = data.values[#];")
                + each(n, "if (x > v#) { v# *= x; data.count = #; }") + each(n, "y += v#;"))


def call_sites(n: int) -> str:
    helper = "float f(float a, inout float b) { if (a < b) return b; b += a; return a * b; }\n"
    return main(each(n, "x = f(x + data.values[#], y);"), helper)


def call_depth(n: int) -> str:
    chain = "".join(f"float f{i + 1}(float a) {{ return f{i}(a * data.values[{i}]) + a; }}\n"
                    for i in range(n))
    return main(f"x = f{n}(x);\n", "float f0(float a) { return a; }\n" + chain)


def early_returns(n: int) -> str:
    tests = each(n, "if (a > data.values[#]) return a; a *= a;")
    return main("x = f(x);\n", f"float f(float a) {{\n{tests}return a;\n}}\n")


def loops(n: int) -> str:
    return main(each(n, "for (int i = 0; i < data.count; i++) { x += data.values[i + #] * y; "
                        "if (x > y) break; }"))


def cases(n: int) -> str:
    arms = each(n, "case #: x = x * y + data.values[#]; break;")
    return main(f"switch (data.count) {{\n{arms}}}\n")


def struct_members(n: int) -> str:
    return main("Wide a;\n" + each(n, "a.m# = data.values[#] * x;") + "Wide b = a;\n"
                + each(n, "y += b.m#;"), f"struct Wide {{\n{each(n, 'float m#;')}}};\n")


def array_elements(n: int) -> str:
    return main(f"float a[{n}];\n" + each(n, "a[#] = data.values[#] * x;")
                + f"float b[{n}] = a;\nx = b[data.count];\n" + each(n, "y += b[#];"))


def nested(n: int, opening: str) -> str:
    work = "x = x * y + data.values[#]; y = max(y, x); data.values[# + 2] = y;"
    return main(each(n, opening + " { " + work) + each(n, "y += x; }"))


def nested_ifs(n: int) -> str:
    return nested(n, "if (x > data.values[#])")


def nested_loops(n: int) -> str:
    return nested(n, "for (int i# = 0; i# < data.count; i#++)")


# With the smaller count. SPIR-V allows 1,023 levels of nesting and 16,383 cases or members.
AXES: dict[Callable[[int], str], int] = {
    block_length: 500, branches: 500, live_variables: 500, variables_and_branches: 300,
    call_sites: 500, call_depth: 300, early_returns: 500, loops: 300, cases: 500,
    struct_members: 500, array_elements: 500, nested_ifs: 100, nested_loops: 100,
}


def scaling_shaders() -> dict[str, str]:
    return {f"{axis.__name__}.{factor}x.comp": axis(count * factor)
            for axis, count in AXES.items() for factor in (1, 10)}
