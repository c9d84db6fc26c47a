// Two elements are swapped, a member that is read is no copy, and an original changes.
// @passes default
// @count 3 OpVariable .* Function
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
layout(binding = 1) uniform Tables { uint kinds[2]; };
shared uint rows[32][2];
struct Point { uint a, b; };
void main() {
    uint i = gl_LocalInvocationIndex, k = CELL.x & 1;
    rows[i][0] = CELL.y, rows[i][1] = CELL.w;
    barrier();
    Point swapped[2] = Point[](Point(kinds[0], kinds[1]), Point(kinds[1], kinds[0]));
    Point computed[2] = Point[](Point(kinds[0], i), Point(kinds[1], k));
    Point changed[2] = Point[](Point(kinds[0], rows[i][0]), Point(kinds[1], rows[i][1]));
    rows[i][k] += 10;
    CELL = uvec4(swapped[k].b, computed[k].a + computed[k].b, changed[k].b, rows[i][0]);
}
