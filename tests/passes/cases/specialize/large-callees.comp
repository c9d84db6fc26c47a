// Each large function is prepared on its own. Nothing of that is left once they are joined.
// @passes default
// @set 0=1
// @set 1=0
// @forbid SpecId
// @removes OpFunctionCall|OpFunctionParameter|OpVariable .* Function|OpBitReverse
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
layout(constant_id = 0) const bool ON = false;
layout(constant_id = 1) const bool OFF = true;
#define ROUND(v) v = v.yzwx * 33u + (v >> 3u); if (v.x > v.y) v.z ^= v.w;
#define MIX(v) ROUND(v) ROUND(v) ROUND(v) ROUND(v) ROUND(v) ROUND(v)
struct State { uvec4 v; uint count; };
uvec4 dropped(uvec4 v) { MIX(v) return bitfieldReverse(v); }
bool inner(inout State state, uint step, out uint extra) {
    extra = step;
    MIX(state.v)
    if ((state.v.x & 1u) == 0u) return false;
    for (uint i = 0u; i < (state.v.y & 3u); i++) {
        if (state.v.z % 5u == i) return true;
        state.count += step;
    }
    if (OFF) state.v = dropped(state.v);
    extra = state.count;
    return true;
}
uint outer(inout State state) {
    uint extra;
    MIX(state.v)
    while (state.count < 9u && inner(state, 2u, extra)) state.count++;
    return inner(state, 3u, extra) ? extra : 7u;
}
void main() {
    State state = State(CELL, 0u);
    if (ON) CELL.x = outer(state);
    CELL.yzw = state.v.xyz + state.count;
}
