#version 450
// @nothing
layout(location = 0) in vec4 trailing[4];
layout(location = 0) out vec4 color;
void main() { color = trailing[1]; }
