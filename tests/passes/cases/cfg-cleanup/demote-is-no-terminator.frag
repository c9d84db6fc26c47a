// The code after a demote still runs, for the neighbours' derivatives.
// @env vulkan1.3
// @nothing
// @always OpDemoteToHelperInvocation(EXT)?
#version 450
#extension GL_EXT_demote_to_helper_invocation : require
layout(location = 0) in float height;
layout(location = 0) out float slope;
void main() {
    float h = height;
    if (int(gl_FragCoord.x) % 4 == 0) { demote; h *= 3.0; }
    slope = dFdx(h);
}
