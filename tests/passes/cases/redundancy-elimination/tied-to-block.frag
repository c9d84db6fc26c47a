// Derivatives stay where they are, and each block makes its own sampled image.
// @passes ssa-rewrite,redundancy-elimination
// @always OpDPdx
// @always OpSampledImage
// @always OpImageSampleImplicitLod
#version 450
layout(binding = 0) uniform texture2D image;
layout(binding = 1) uniform sampler filtering;
layout(binding = 2) uniform Settings { uint mode; };
layout(location = 0) in vec2 place;
layout(location = 0) out vec4 color;
void main() {
    vec2 at = place;
    color = texture(sampler2D(image, filtering), at) + dFdx(at).x;
    if (mode < 100)
        color *= texture(sampler2D(image, filtering), at) + dFdx(at).y;
}
