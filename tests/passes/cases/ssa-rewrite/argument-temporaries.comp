// A pointer argument must stay a whole variable, not a chain into `pair`.
// @keeps %param(_[0-9]+)? = OpVariable
// @removes %pair = OpVariable
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void twice(inout uint x) { x *= 2; }
void main() {
    uvec2 pair = CELL.xy;
    twice(pair.y);
    CELL.zw = pair;
}
