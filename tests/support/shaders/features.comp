// Functions that constants turn on and off, each large enough to be prepared on its own.
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
layout(constant_id = 0) const bool FIRST = false;
layout(constant_id = 1) const bool SECOND = false;
layout(constant_id = 2) const bool THIRD = false;

#define ROUND(v) v = v.yzwx * 33u + (v >> 3u); if (v.x > v.y) v.z ^= v.w;
#define MIX(v) ROUND(v) ROUND(v) ROUND(v) ROUND(v) ROUND(v) ROUND(v)

void third(inout uvec4 v) { MIX(v) }
void second(inout uvec4 v) { MIX(v) if (THIRD) third(v); }
void first(inout uvec4 v) { MIX(v) if (SECOND) second(v); else third(v); }

void main() {
    uvec4 v = data[gl_GlobalInvocationID.x];
    if (FIRST) first(v);
    if (SECOND) second(v);
    data[gl_GlobalInvocationID.x] = v;
}
