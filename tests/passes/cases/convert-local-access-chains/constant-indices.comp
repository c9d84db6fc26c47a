#version 450
// The array that is indexed at run time keeps its chains.
// @removes OpAccessChain [^ ]+ %pair
// @keeps OpAccessChain [^ ]+ %table
// @count 3 OpCompositeInsert
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 cells[]; };
struct Pair { uint a; uvec2 b[2]; };
void main() {
    uvec4 v = cells[gl_GlobalInvocationID.x];
    Pair pair;
    pair.a = v.x;
    pair.b[1] = v.zw;
    if (v.y % 2 == 1) pair.b[1].y = 7;
    uint table[2];
    table[0] = pair.a;
    table[1] = pair.b[1].x + pair.b[1].y;
    cells[gl_GlobalInvocationID.x].z = table[v.w % 2];
}
