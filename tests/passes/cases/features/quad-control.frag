// A vote inside a branch is among other invocations than the one before it, and stays there.
// @always OpGroupNonUniformQuadAnyKHR
// @always OpGroupNonUniformQuadAllKHR
// @always RequireFullQuadsKHR|QuadDerivativesKHR
// @check OpGroupNonUniformQuadAnyKHR
// @check OpBranchConditional
// @check OpGroupNonUniformQuadAnyKHR
// @count 0 OpVariable .* Function
// @norun Mesa 25.0's lavapipe crashes on the input
#version 450
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_EXT_shader_quad_control : require
layout(full_quads) in;
layout(quad_derivatives) in;
layout(location = 0) out vec4 color;

void main()
{
    bool odd = (int(gl_FragCoord.x) & 1) == 1;
    bool anywhere = subgroupQuadAny(odd);
    bool here = true;
    if (!odd)
        here = subgroupQuadAny(odd);
    color = vec4(anywhere, here, subgroupQuadAll(odd), 1);
}
