// The sample stays before the discard, where all four neighbours still run.
// @removes OpVariable .* Function
// @check OpImageSampleImplicitLod
// @check OpKill
#version 450
layout(binding = 0) uniform sampler2D image;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
void main() {
    vec4 texel = texture(image, uv * 5.0);
    float slope = dFdx(texel.x);
    if (texel.a < 0.5) discard;
    if (texel.r > 0.5) texel.g = slope;
    color = texel;
}
