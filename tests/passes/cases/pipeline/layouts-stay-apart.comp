// Two array types of one shape differ in stride.
// @passes default
// @always ArrayStride (4|16)
#version 450
layout(binding = 0, std140) uniform Source { float padded[4]; };
layout(binding = 1, std430) buffer Target { float tight[4]; };
void main() {
    float copy[4] = padded;
    tight = copy;
}
