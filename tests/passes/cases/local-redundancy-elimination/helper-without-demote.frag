// @count 1 OpLoad %bool %gl_HelperInvocation
#version 450
layout(location = 0) out vec2 color;
void main() {
    color = vec2(float(gl_HelperInvocation), dFdx(float(gl_HelperInvocation)));
}
