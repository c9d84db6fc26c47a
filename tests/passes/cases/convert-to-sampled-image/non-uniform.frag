#version 450
#extension GL_EXT_nonuniform_qualifier : require
// @passes ssa-rewrite,convert-to-sampled-image
// @env vulkan1.2
// @removes OpSampledImage|%samplers
// @check OpDecorate $sampled NonUniform
// @check $sampled = OpLoad .*
// @norun the layout changes
layout(binding = 0) uniform texture2D images[];
layout(binding = 0) uniform sampler samplers[];
layout(location = 0) flat in int chosen;
layout(location = 0) out vec4 color;
void main()
{
    int i = chosen;
    color = texture(nonuniformEXT(sampler2D(images[nonuniformEXT(i)], samplers[nonuniformEXT(i)])), vec2(0));
}
