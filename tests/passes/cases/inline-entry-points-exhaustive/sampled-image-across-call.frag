// The callee splits the block between the making of the sampled image and its use.
// @removes OpFunctionCall
// @check OpSelectionMerge
// @check $image = OpLoad .* %picture
// @check $sampler = OpLoad .* %filtering
// @check $both = OpSampledImage .* $image $sampler
// @check OpImageSampleExplicitLod %v4float $both
#version 450
layout(binding = 0) uniform texture2D picture;
layout(binding = 1) uniform sampler filtering;
layout(location = 0) out vec4 color;
vec2 place() { if (gl_FragCoord.x < 3.0) return vec2(0.25); return vec2(0.75); }
vec4 fetch(texture2D t) { return textureLod(sampler2D(t, filtering), place(), 0.0); }
void main() { color = fetch(picture); }
