// Calls and variables go. The if, the identity and the repeated sum are the driver's.
// @passes default
// @flag for-driver
// @removes OpFunctionCall|OpVariable .* (Function|Private)
// @keeps OpBranchConditional|OpIMul|OpIAdd
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
uint total;
uint add(uint a, uint b) { return a + b; }
void main() {
    uint x = CELL.x, y = CELL.y, one = 1;
    total = x + y;
    if (x > 3) total = add(x, y) * one;
    CELL.z = total;
}
