// The first color is overwritten unread, and the second is read back.
// @count 1 OpStore %color
// @removes OpLoad %v4float %color
#version 450
layout(location = 0) in vec4 value;
layout(location = 0) out vec4 color;
void main() { color = vec4(1); color = value; color += value; }
