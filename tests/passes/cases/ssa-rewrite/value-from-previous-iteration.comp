// After the loop, `previous` is one step behind `k`.
// @removes OpVariable .* Function
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    uint k = 0, previous;
    do { previous = k; k += 2; } while (k < CELL.x);
    CELL.zw = uvec2(previous, k);
}
