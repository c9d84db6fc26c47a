#version 450
// @nothing
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
void main() { color = interpolateAtCentroid(uv).xyxy; }
