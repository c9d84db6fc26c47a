// The index is forwarded or not, but the sampled image stays decorated.
// @norun needs descriptor indexing
// @always OpDecorate .* NonUniform
#version 450
#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 0) uniform sampler2D textures[8];
layout(location = 0) flat in int which;
layout(location = 0) out vec4 color;
void main() {
    nonuniformEXT int index = which;
    color = texture(textures[index], vec2(0.5));
}
