// @passes inline-entry-points-exhaustive,private-to-local
// @forbid OpVariable .* Private
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
uint seed;
uint next() { return seed = seed * 5 + 1; }
void main() { seed = CELL.x; for (uint k = 0; k < CELL.y; k++) next(); CELL.z = next(); }
