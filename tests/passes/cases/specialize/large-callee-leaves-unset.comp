// What the callee may not set is undefined, which shows only once the functions are joined.
// @passes default
// @set 0=1
// @check OpPhi %uint .*%uint_777
// @norun it reads an undefined value
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
layout(constant_id = 0) const bool ON = false;
#define ROUND(v) v = v.yzwx * 33u + (v >> 3u); if (v.x > v.y) v.z ^= v.w;
#define MIX(v) ROUND(v) ROUND(v) ROUND(v) ROUND(v) ROUND(v) ROUND(v)
void maybe(inout uvec4 v, inout uint unset) { MIX(v) if (v.w > 9u) unset = 777u; }
void main() {
    uvec4 v = CELL;
    uint unset;
    if (ON) maybe(v, unset);
    CELL = v + unset;
}
