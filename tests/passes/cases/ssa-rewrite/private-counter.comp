// A Private variable keeps its value from call to call.
// @keeps OpVariable .* Private
// @keeps OpStore %calls
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
uint calls = 0;
uint next() { return ++calls; }
void main() { CELL.z = next() * 10 + next(); }
