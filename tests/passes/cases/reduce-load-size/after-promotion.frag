// glslang loads the struct whole and takes it apart, to give it a type without a layout.
// @passes ssa-rewrite,eliminate-insert-extract,eliminate-dead-code-aggressive,reduce-load-size
// @removes OpLoad %Light.*
#version 450
struct Light { vec4 position, color, direction; float radius; };
layout(binding = 0) uniform Lights { Light lights[8]; int current; };
layout(location = 0) out vec4 color;
void main() {
    Light light = lights[current];
    color = light.color * light.radius;
}
