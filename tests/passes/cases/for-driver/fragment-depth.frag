// A fragment shader that writes its depth is treated like a vertex shader.
// @passes default
// @flag for-driver
// @keeps OpFunctionCall|OpVariable .* Function
#version 450
layout(location = 0) out vec4 color;
float nearer(float z) { float half_z = z * 0.5; return half_z + 0.125; }
void main() { gl_FragDepth = nearer(gl_FragCoord.z); color = vec4(1.0); }
