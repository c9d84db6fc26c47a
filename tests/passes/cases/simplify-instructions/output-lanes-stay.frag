// The output is read between the stores of its lanes, and then only some are written again.
// @passes default
// @forbid OpStore %color
#version 450
layout(location = 0) out vec4 color;
void main() {
    color.x = 0.25;
    color.y = 0.5;
    float read = color[int(gl_FragCoord.x) & 1];
    color.z = read;
    color.w = 1;
    if (gl_FragCoord.y > 2) color.y = 0, color.z = 0.75, color.w = 0.5;
}
