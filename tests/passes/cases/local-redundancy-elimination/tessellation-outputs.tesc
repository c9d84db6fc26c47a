// Another invocation writes this output between the two loads.
// @norun a tessellation shader
// @always OpLoad %float
#version 450
layout(vertices = 3) out;
layout(location = 0) out float height[];
void main() {
    gl_TessLevelInner[0] = height[0];
    barrier();
    height[gl_InvocationID] = 2.0;
    barrier();
    gl_TessLevelInner[1] = height[0];
}
