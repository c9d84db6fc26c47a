// The stores go, but the atomic and the call that fed them stay.
// @removes OpVariable .* Function
// @keeps OpAtomicIAdd
// @keeps OpFunctionCall
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
uint mark() { CELL.w = 77; return 1; }
void main() {
    uint unread = atomicAdd(CELL.z, 5);
    unread = mark();
}
