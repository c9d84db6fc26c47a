// @passes ssa-rewrite,if-conversion
// @always OpSelectionMerge
#version 450
layout(binding = 0) uniform Settings { uint mode; };
layout(location = 0) in vec4 place;
layout(location = 0) out vec4 color;
void main() {
    vec4 value = place;
    if (mode < 100) value = dFdx(value);
    color = value;
}
