// Another invocation writes the patch's output between the barriers.
// @norun a tessellation shader
// @always OpLoad %float %level
// @always OpStore %level
#version 450
layout(vertices = 2) out;
layout(location = 0) patch out float level;
void main() {
    level = 1.0;
    barrier();
    gl_out[gl_InvocationID].gl_Position = vec4(level);
    barrier();
    level = 2.0;
}
