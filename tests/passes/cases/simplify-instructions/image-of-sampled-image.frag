// @removes OpImage
#version 450
layout(binding = 0) uniform texture2D image;
layout(binding = 1) uniform sampler filtering;
layout(location = 0) out vec4 color;
void main() { color = texelFetch(sampler2D(image, filtering), ivec2(1, 2), 0); }
