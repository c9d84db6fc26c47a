"""Large shaders as engines and post-processing chains ship them, before any optimizer."""

import random
from pathlib import Path
from typing import NamedTuple

from expressions import TYPES
from functions import Program

FEATURES = 48
VARIANTS = 64
HEAD = "#version 450\n#extension GL_EXT_control_flow_attributes : require\n"

# In each, GRAPH stands for the call of the generated tree, which leaves its result in `graph`.
MATERIAL = """
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 0) out vec4 color;
void main() {
    Surface surface = make_surface(position, normal, uv);
    GRAPH
    if (graph.a < parameters.vectors[0].a) discard;
    surface.material.albedo *= graph.rgb;
    color = vec4(direct_light(surface) + sky_light(surface), graph.a);
}
"""
POST_PROCESS = """
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
void main() {
    Surface surface = make_surface(texture(maps[0], uv).xyz, texture(maps[1], uv).xyz, uv);
    GRAPH
    color = vec4(tone_map(graph.rgb + surface.material.emissive), graph.a);
}
"""
DEFERRED = """
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 6, rgba16f) writeonly uniform image2D target;
void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, imageSize(target)))) return;
    vec2 uv = (vec2(pixel) + 0.5) * frame.texel;
    vec3 normal = unpack_normal(texelFetch(maps[1], pixel, 0));
    Surface surface = make_surface(texelFetch(maps[0], pixel, 0).xyz, normal, uv);
    GRAPH
    imageStore(target, pixel, graph + vec4(direct_light(surface) + sky_light(surface), 0.0));
}
"""
DEFORMER = """
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 0) out vec3 moved_normal;
void main() {
    Surface surface = make_surface((frame.to_world * vec4(position, 1.0)).xyz, normal, uv);
    GRAPH
    moved_normal = surface.normal;
    gl_Position = frame.to_clip * vec4(surface.position + graph.xyz * graph.w, 1.0);
}
"""


class Recipe(NamedTuple):
    name: str
    main: str
    statements: int
    taps: float
    switched: float


# The larger a shader, the more of it is features that this permutation has switched off.
LARGE = [
    Recipe("foliage.vert", DEFORMER, 440, 1, 0),
    Recipe("bloom.frag", POST_PROCESS, 500, 16, 0),
    Recipe("skin.frag", MATERIAL, 800, 6, 0.1),
    Recipe("deferred.comp", DEFERRED, 1600, 4, 0.1),
    Recipe("post_chain.frag", POST_PROCESS, 3500, 14, 0.2),
    Recipe("terrain.frag", MATERIAL, 18000, 6, 0.7),
]
UBERSHADER = Recipe("ubershader.frag", MATERIAL, 3800, 6, 0.7)


def shader(recipe: Recipe, declarations: list[str], switches: list[str]) -> str:
    program = Program(random.Random(recipe.name), recipe.taps, recipe.name.endswith(".frag"),
                      switches, recipe.switched)
    root = program.define(recipe.statements, "inout")
    arguments = ["uv", *(f"{TYPES[width]}(parameters.vectors[1])" for width in root.inputs[1:]),
                 "surface", *(["extra"] if root.output else [])]
    call = (f"{TYPES[root.output or 1]} extra; "
            f"{TYPES[root.result]} result = {root.name}({', '.join(arguments)}); "
            f"vec4 graph = result.{('xyzw'[:root.result] * 4)[:4]};")
    library = Path(__file__).with_name("library.glsl").read_text()
    return "\n".join([HEAD, *declarations, library, *program.text,
                      recipe.main.replace("GRAPH", call)])


def feature_values(seed: str) -> list[int]:
    rng = random.Random(seed)
    return [rng.randrange(2 if index % 4 else 4) for index in range(FEATURES)]


def features(values: list[int], specialized: bool) -> tuple[list[str], list[str]]:
    """The declarations of the features, every fourth a quality level, and conditions on them."""
    declarations, switches = [], []
    for index, value in enumerate(values):
        layout = f"layout(constant_id = {index}) " if specialized else ""
        kind = "bool" if index % 4 else "int"
        declarations.append(f"{layout}const {kind} FEATURE{index} = {kind}({value});")
        switches.append(f"FEATURE{index}" if index % 4 else f"FEATURE{index} >= 2")
    return declarations, switches


def large_shaders() -> dict[str, str]:
    return {recipe.name: shader(recipe, *features(feature_values(recipe.name), False))
            for recipe in LARGE}


def variant(seed: str) -> str:
    return " ".join(f"{index}={['false', 'true'][value] if index % 4 else value}"
                    for index, value in enumerate(feature_values(seed)))


def ubershader() -> dict[str, str]:
    """The shader, and its variants: on each line, ID=VALUE for every constant."""
    return {UBERSHADER.name: shader(UBERSHADER, *features([0] * FEATURES, True)),
            "variants.txt": "".join(variant(f"variant {i}") + "\n" for i in range(VARIANTS))}
