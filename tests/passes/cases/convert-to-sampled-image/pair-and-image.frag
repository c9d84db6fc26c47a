#version 450
#extension GL_EXT_samplerless_texture_functions : require
// @passes convert-to-sampled-image=1:2,convert-to-sampled-image=0:0,convert-to-sampled-image=7:7
// @removes %its_sampler
// @keeps %other_sampler = OpVariable
// @count 1 OpSampledImage
// @count 1 OpTypeSampledImage
// @count 2 OpImage
// @norun the layout changes
layout(set = 1, binding = 2) uniform texture2D paired;
layout(set = 1, binding = 2) uniform sampler its_sampler;
layout(binding = 0) uniform texture2D alone;
layout(binding = 1) uniform sampler other_sampler;
layout(location = 0) in vec2 at;
layout(location = 0) out vec4 color;
void main()
{
    color = texture(sampler2D(paired, its_sampler), at) + texelFetch(paired, ivec2(1), 0) +
            texture(sampler2D(alone, other_sampler), at);
}
