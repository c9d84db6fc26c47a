// @norun its result changes from run to run
// @always OpReadClockKHR
#version 450
#extension GL_ARB_shader_clock : require
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() { CELL = uvec4(clock2x32ARB(), clock2x32ARB()); }
