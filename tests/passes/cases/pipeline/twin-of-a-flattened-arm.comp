// The second product comes within reach of the first only once the `if` is a select, when both have
// long been folded. The two sums stay in different arms.
// @passes default
// @count 1 OpIMul
// @count 2 OpIAdd
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    uint x = CELL.x, y = CELL.y, picked = y;
    if (x < 5) picked = x * y;
    CELL.z = picked ^ (x * y);
    if (y < 3) CELL.w = x + y; else CELL.x = y + x;
}
