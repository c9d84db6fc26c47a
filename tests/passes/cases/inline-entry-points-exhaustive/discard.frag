// What follows a callee that never returns goes; derivatives after the others still work.
// @removes OpFunctionCall
// @count 2 OpKill
// @removes OpFMul .* %float_77
#version 450
layout(location = 0) in vec4 value;
layout(location = 0) out vec4 color;
void drop() { discard; }
float checked(float x) { if (x > 6.0) discard; if (x < 2.0) return 1.0; return x; }
void main() {
    float slope = dFdx(value.x);
    if (int(gl_FragCoord.x) == 3) { drop(); slope *= 77.0; }
    color = vec4(slope, checked(gl_FragCoord.y), 0, 1);
}
