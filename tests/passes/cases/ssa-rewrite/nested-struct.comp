// Whole copies and stores to parts, at several depths.
// @removes OpVariable .* Function
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
struct Inner { uvec2 pair; uint list[2]; };
struct Outer { uint tag; Inner inner; };
void main() {
    Outer s = Outer(CELL.x, Inner(CELL.yw, uint[2](1, 2)));
    Inner saved = s.inner;
    for (uint k = 0; k < s.tag; k++) s.inner.list[1] += s.inner.pair.y;
    if (CELL.y > 5) s.inner = saved;
    CELL.zw = uvec2(s.inner.list[1], saved.list[1] + s.inner.pair.x);
}
