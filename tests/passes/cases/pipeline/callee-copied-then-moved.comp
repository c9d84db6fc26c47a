// inner() is copied inside the copies of outer() and moved at its last call. Its scalars are
// promoted before that, past an early return and round a loop, and its array is not.
// @passes default
// @removes OpFunctionCall
// @removes OpName %table
// @count 3 OpVariable %_ptr_Function__arr_uint_uint_4
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
uint inner(uint x, inout uint total) {
    uint table[4] = {x, 1, 2, 3}, steps = 0;
    for (uint i = 0; i < (x & 7); i++) {
        steps += table[i & 3]++;
        if (steps > 9) return steps;
    }
    total += steps;
    return table[x & 3];
}
uint outer(uint x) {
    uint total = x, first = inner(x, total);
    return first * 31 + total;
}
void main() {
    uint total = CELL.y;
    CELL.z = outer(CELL.x) + 7 * outer(CELL.y);
    CELL.w = inner(CELL.x + 1, total) ^ total;
}
