// An array that is passed on and a global still become values, once the functions are joined.
// @passes default
// @set 0=1
// @removes OpFunctionCall|OpVariable .* (Function|Private)
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
layout(constant_id = 0) const bool ON = false;
#define ROUND(v) v = v.yzwx * 33u + (v >> 3u); if (v.x > v.y) v.z ^= v.w;
#define MIX(v) ROUND(v) ROUND(v) ROUND(v) ROUND(v) ROUND(v) ROUND(v)
uint total;
void update(inout uvec4 pair[2]) { MIX(pair[0]) pair[1] += pair[0]; total += pair[1].x; }
void main() {
    uvec4 pair[2] = uvec4[](CELL, uvec4(3u));
    total = 5u;
    if (ON) update(pair);
    CELL = pair[1] + total;
}
