// A function that only dead ones call is dead, and its names and decorations go too.
// @glslang --keep-uncalled
// @count 2 OpFunction
// @removes NoContraction|"square"
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
float inner(float x) { precise float square = x * x; return square; }
float outer(float x) { return inner(x) + 1; }
uint used(uint x) { return x + 9; }
void main() { CELL.z = used(CELL.x); }
