// A callee reads the first store and overwrites the second.
// @keeps OpStore %x
// @keeps OpLoad %uint %x
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
uint x;
void triple() { CELL.w = x; x = CELL.y * 3; }
void main() { x = CELL.x; triple(); x = 9; triple(); CELL.z = x; }
