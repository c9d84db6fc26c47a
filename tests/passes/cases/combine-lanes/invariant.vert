// @passes default
// @forbid OpFMul %v4float
#version 450
layout(location = 0) in vec4 place;
invariant gl_Position;
void main() { gl_Position = vec4(place.x * 2, place.y * 3, place.z * 4, place.w * 5); }
