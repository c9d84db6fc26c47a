// The plain twin must not replace the access that is marked NonUniform.
// @norun needs descriptor indexing
// @check OpDecorate $image NonUniform
// @check OpImageSampleExplicitLod %v4float $image
#version 450
#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 0) uniform sampler2D textures[8];
layout(location = 0) flat in int which;
layout(location = 0) out vec4 color;
void main() {
    color = texture(textures[which], vec2(0.5));
    color += textureLod(textures[nonuniformEXT(which)], vec2(0.5), 0.0);
}
