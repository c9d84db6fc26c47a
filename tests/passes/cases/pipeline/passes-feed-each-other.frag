// Promotion exposes the extracts, which expose the twin products and the dead sample.
// @passes default
// @removes OpVariable .* Function
// @removes OpImageSampleImplicitLod
// @count 1 OpFMul
#version 450
layout(binding = 0) uniform sampler2D image;
layout(location = 0) in float x;
layout(location = 0) out float color;
struct Surface { float roughness; vec4 albedo; };
void main() {
    Surface surface;
    surface.roughness = x;
    surface.albedo = texture(image, vec2(x));
    color = surface.roughness * surface.roughness + x * x;
}
