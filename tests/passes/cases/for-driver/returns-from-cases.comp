// A driver does better with cases that return than with cases that break.
// @passes default
// @flag for-driver
// @count 1 OpFunctionCall
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
uint pick(uint x) { switch (x) { case 1: return 4; case 2: return 9; } return x; }
uint twice(uint x) { return 2 * x; }
void main() { CELL.z = twice(pick(CELL.x)); }
