// @always OpKill
// @always OpStore %gl_FragDepth
#version 450
layout(location = 0) out vec4 color;
void clip(float x) { if (x < 8.0) discard; }
void main() {
    clip(gl_FragCoord.x);
    gl_FragDepth = 0.125;
    color = vec4(1);
}
