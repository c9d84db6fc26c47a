"""Random GLSL expressions of the kind that a material graph's nodes turn into."""

import random
from dataclasses import dataclass

TYPES = {1: "float", 2: "vec2", 3: "vec3", 4: "vec4"}

# By the width of the result. A digit stands for an operand of that width, and "n" for the result's.
ANY_WIDTH = ["(<n> + <n>)", "(<n> - <n>)", "(<n> * <n>)", "(<n> * <1>)", "(<n> * <n> + <n>)",
             "(<n> / (abs(<1>) + 0.001))", "mix(<n>, <n>, <1>)", "min(<n>, <n>)", "max(<n>, <n>)",
             "clamp(<n>, 0.0, 1.0)", "(1.0 - <n>)", "fract(<n>)", "(<n> * 2.0 - 1.0)"]
BUILT_IN = {
    1: ["dot(<3>, <3>)", "length(<2>)", "sin(<1>)", "exp2(-abs(<1>))", "step(<1>, <1>)",
        "smoothstep(0.0, 1.0, <1>)", "(<1> > <1> ? <1> : <1>)"],
    2: ["vec2(<1>, <1>)", "(<2> + <2> * frame.texel)"],
    3: ["cross(<3>, <3>)", "vec3(<2>, <1>)", "reflect(<3>, <3>)", "(mat3(frame.to_world) * <3>)"],
    4: ["vec4(<3>, <1>)", "vec4(<2>, <2>)", "(frame.to_clip * vec4(<3>, 1.0))"],
}
LIBRARY = {
    1: ["saturate(<1>)", "square(<1>)", "luminance(<3>)", "remap(<1>, <2>)", "hash(<2>)"],
    2: ["pan(<2>, <2>)", "rotate(<2>, <1>)", "project(<3>)"],
    3: ["desaturate(<3>, <1>)", "to_linear(<3>)", "tone_map(<3>)", "safe_normalize(<3>)",
        "unpack_normal(<4>)", "fresnel(<3>, <1>)"],
    4: ["premultiply(<4>)"],
}
SURFACE_FIELDS = {
    1: ["material.metal", "material.roughness"],
    2: ["uv"],
    3: ["position", "normal", "view", "material.albedo", "material.emissive"],
}


@dataclass
class Local:
    name: str
    width: int
    read: bool = False
    from_call: bool = False


class Scope:
    """The variables in sight, and expressions over them. Unread ones are picked first."""

    def __init__(self, rng: random.Random, has_surface: bool) -> None:
        self.rng = rng
        self.has_surface = has_surface
        self.locals: list[Local] = []

    def width(self) -> int:
        return self.rng.choice([1, 1, 1, 2, 3, 3, 3, 4])

    def read(self, local: Local, width: int) -> str:
        local.read = True
        if local.width == width:
            return local.name
        if local.width == 1:
            return f"{TYPES[width]}({local.name})"
        return f"{local.name}.{('xyzw'[:local.width] * 2)[:width]}"

    def uniform(self, width: int) -> str:
        first = self.rng.randrange(5 - width)
        return f"parameters.vectors[{self.rng.randrange(256)}].{'xyzw'[first:first + width]}"

    def literal(self, width: int) -> str:
        values = [self.rng.choice([0.5, 1.0, 2.0, 0.25, round(self.rng.uniform(0.05, 4), 2)])
                  for _ in range(self.rng.choice([1, width]))]
        return f"{TYPES[width]}({', '.join(map(str, values))})"

    def variable(self, width: int) -> str:
        unread = [local for local in self.locals if not local.read]
        return self.read(self.rng.choice(unread or self.locals[-12:]), width)

    def operand(self, width: int) -> str:
        roll = self.rng.random()
        if roll < 0.15:
            return self.uniform(width)
        if roll < 0.3:
            return self.literal(width)
        if roll < 0.38 and self.has_surface and width in SURFACE_FIELDS:
            return f"surface.{self.rng.choice(SURFACE_FIELDS[width])}"
        return self.variable(width)

    def value(self, width: int, depth: int = 2) -> str:
        """An expression whose first operand is a variable, so that it is rarely constant."""
        forms = self.rng.choices([ANY_WIDTH, BUILT_IN[width], LIBRARY[width]], [66, 24, 10])[0]
        text, *holes = self.rng.choice(forms).split("<")
        for index, hole in enumerate(holes):
            wanted = width if hole[0] == "n" else int(hole[0])
            if depth > 1 and self.rng.random() < 0.3:
                text += self.value(wanted, depth - 1)
            else:
                text += self.operand(wanted) if index else self.variable(wanted)
            text += hole[2:]
        return text
