// @always OpIsHelperInvocationEXT
#version 450
#extension GL_EXT_demote_to_helper_invocation : require
layout(location = 0) out vec2 color;
void maybe_demote() { if (gl_FragCoord.x < 5.0) demote; }
void main() {
    float before = float(helperInvocationEXT());
    maybe_demote();
    color = vec2(before, dFdx(float(helperInvocationEXT())));
}
