// A default is not a known value.
// @spec 0=0
// @nothing
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
layout(constant_id = 0) const bool ON = true;
void main() {
    if (ON) CELL.z = 1; else CELL.w = 2;
}
