// With this value an operation gives its undefined operand as it is, also round a loop.
// @passes default
// @set 0=0
// @check OpPhi %uint .*%uint_777
// @check OpPhi %uint .*%uint_778
// @check OpPhi %uint .*%uint_779
// @forbid OpSelect
// @norun it reads an undefined value
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uint data[]; };
#define CELL data[gl_GlobalInvocationID.x]
layout(constant_id = 0) const uint N = 1u;
void main() {
    uint unset, seen = CELL;
    uvec2 half_set;
    half_set.y = seen;
    uint sum = unset + N, lane = half_set[N], late = 0u, later = 0u;
    if (seen > 9u) sum = 777u;
    if (seen > 8u) lane = 778u;
    [[unroll]] for (uint i = 0u; i < N + 2u; i++) {
        later = late;
        late = unset << N;
    }
    if (seen > 7u) later = 779u;
    CELL = sum + lane + later;
}
