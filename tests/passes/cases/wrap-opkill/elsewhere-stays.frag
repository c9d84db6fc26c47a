#version 450
// @nothing
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
void test() { if (uv.x > 0.5) discard; }
void main() { test(); color = uv.xyxy; }
