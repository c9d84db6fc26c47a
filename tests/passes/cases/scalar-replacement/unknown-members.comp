// A variable index, a specialized index, a specialized length, and a call.
// @spec 0=1
// @spec 1=5
// @nothing
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
layout(constant_id = 0) const uint INDEX = 0;
layout(constant_id = 1) const uint LENGTH = 2;
void bump(inout uint values[2]) { values[1]++; }
void main() {
    uint dynamic[2], indexed[2], sized[LENGTH];
    dynamic[0] = dynamic[1] = indexed[0] = sized[0] = 1;
    indexed[1] = sized[1] = CELL.x;
    dynamic[CELL.y & 1] = 7;
    bump(dynamic);
    CELL.z = dynamic[1] + 10 * indexed[INDEX] + 100 * sized[1];
}
