// @norun needs descriptor indexing
// @removes OpVariable .* Function
// @check OpDecorate $image NonUniform
// @check OpImageSampleImplicitLod %v4float $image
#version 450
#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 0) uniform sampler2D textures[8];
layout(location = 0) flat in int which;
layout(location = 0) out vec4 color;
void main() {
    int index = which;
    color = texture(textures[nonuniformEXT(index)], vec2(0.5));
}
