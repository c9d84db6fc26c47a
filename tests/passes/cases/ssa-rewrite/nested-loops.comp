// Values travel along break, continue and early return edges.
// @removes OpVariable .* Function
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    uint sum = 0, last = 9;
    for (uint j = 0; j < CELL.x; j++) {
        if (j == 2) continue;
        uint k = 0;
        do {
            if (k == CELL.y) { last = j; break; }
            if (sum > 60) { CELL.w = sum + last; return; }
            sum += j + k;
        } while (++k < 5);
    }
    CELL.z = sum * 16 + last;
}
