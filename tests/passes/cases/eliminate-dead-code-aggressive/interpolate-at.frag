// The instruction needs the input itself, not a value loaded from it.
// @passes default
// @check OpExtInst .* InterpolateAtOffset %uv
#version 450
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
void main() { color = vec4(uv, interpolateAtOffset(uv, vec2(0.25))); }
