// This stage places vertices, so its live code stays as it is.
// @passes default
// @flag for-driver
// @env vulkan1.2
// @keeps OpFunctionCall|OpVariable .* Function
// @norun the verifier does not run this stage
#version 450
layout(triangles) in;
vec4 moved(vec4 v) { vec4 twice = v * 2.0; return twice + v; }
void main() { gl_Position = moved(gl_in[0].gl_Position); }
