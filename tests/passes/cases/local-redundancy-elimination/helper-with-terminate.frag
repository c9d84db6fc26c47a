// On Metal an invocation that has ended goes on as a helper, and the second sum must leave it out.
// @passes redundancy-elimination
// @always OpLoad %bool %gl_HelperInvocation
#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_EXT_terminate_invocation : require
layout(location = 0) out vec2 color;
void main() {
    float before = subgroupAdd(float(!gl_HelperInvocation));
    if (int(gl_FragCoord.x) % 2 == 0)
        terminateInvocation;
    color = vec2(before, subgroupAdd(float(!gl_HelperInvocation)));
}
