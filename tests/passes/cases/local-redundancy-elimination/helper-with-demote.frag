// Before SPIR-V 1.6 the built-in is not marked Volatile.
// @always OpLoad %bool %gl_HelperInvocation
// @norun what it holds after a demote is up to the driver
#version 450
#extension GL_EXT_demote_to_helper_invocation : require
layout(location = 0) out vec2 color;
void main() {
    float before = float(gl_HelperInvocation);
    demote;
    color = vec2(before, dFdx(float(gl_HelperInvocation)));
}
