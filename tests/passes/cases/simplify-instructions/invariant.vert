// What feeds an Invariant output is rounded by the device alone.
// @passes default
// @always OpFMul
#version 450
invariant gl_Position;
layout(location = 0) in vec4 position;
void main() {
    float tenth = 0.1;
    gl_Position = position + tenth * 3.3;
}
