// A whole load sees the members written before it, and a whole store reaches every member.
// @removes OpVariable %_ptr_Function_Pair
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
struct Pair { uint first; uint rest[2]; };
void main() {
    Pair p = Pair(CELL.x, uint[2](CELL.y, 3)), q;
    p.rest[1] += CELL.w;
    q = p;
    p.first = 9;
    q.rest[0] *= 2;
    if (CELL.x > 3) p = q;
    CELL.z = p.first + 10 * p.rest[0] + 1000 * p.rest[1];
}
