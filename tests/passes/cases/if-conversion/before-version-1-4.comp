// A vector needs a vector of conditions, and a struct cannot be selected at all.
// @passes ssa-rewrite,if-conversion
// @check $lanes = OpCompositeConstruct %v2bool
// @check OpSelect %v2uint $lanes
// @count 1 OpPhi %Pair
// @forbid OpSelect %Pair
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
struct Pair { uint p, q; };
void main() {
    uvec4 cell = CELL;
    uvec2 v = cell.xy;
    Pair pair = Pair(cell.x, 1);
    if (cell.x < cell.y) v = cell.wx;
    if (cell.w > 3) pair = Pair(2, cell.y);
    CELL = uvec4(v, pair.p, pair.q);
}
