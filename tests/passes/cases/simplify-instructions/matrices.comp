// @passes default
// @removes OpTranspose|OpMatrixTimesScalar
#version 450
layout(binding = 0) buffer Data { mat3x2 source, result; };
void main() { result = transpose(transpose(source)) * 1.0; }
