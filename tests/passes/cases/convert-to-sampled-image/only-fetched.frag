#version 450
#extension GL_EXT_samplerless_texture_functions : require
// @passes convert-to-sampled-image=0:0
// @count 1 OpTypeSampledImage
// @count 1 OpImage
// @norun the layout changes
layout(binding = 0) uniform texture2D images[2];
layout(location = 0) out vec4 color;
void main() { color = texelFetch(images[1], ivec2(1), 0); }
