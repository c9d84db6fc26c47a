// @passes default
// @always OpFAdd|OpFSub|NoContraction
#version 450
layout(binding = 0) buffer Data { float a, b, sum, error; };
void main() {
    precise float s = a + b;
    precise float e = (s - a) - b;
    sum = s;
    error = e;
}
