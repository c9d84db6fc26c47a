#version 450
// Both kills share one function, and the caller can then be inlined.
// @passes wrap-opkill,inline-entry-points-exhaustive
// @count 1 OpKill
// @count 2 OpFunctionCall %void
// @removes OpFunctionCall %float
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
float advance(float x) {
    if (fract(uv.x) > 0.8) discard;
    if (fract(uv.y) + x > 3.7) discard;
    return x + 1;
}
void main() {
    color = vec4(0);
    for (float x = 0; x < 4; x = advance(x))
        color += uv.xyxy * x;
}
