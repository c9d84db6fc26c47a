// A helper that runs twice would forget its count.
// @nothing
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
uint calls = 0, only_in_helper;
uint count(bool first) { only_in_helper = first ? 5 : only_in_helper + 1; return ++calls + only_in_helper; }
void main() { CELL.z = count(true) * 100 + count(false); }
