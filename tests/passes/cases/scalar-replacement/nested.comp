// Everything is split, down to the array that has a variable index.
// @removes OpVariable %_ptr_Function_(Outer|Inner)
// @count 1 OpVariable %_ptr_Function__arr.*
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
struct Inner { uint n; uvec2 pair; };
struct Outer { Inner items[2]; uint table[4]; uint unused; };
void main() {
    Outer o;
    o.items[0].n = CELL.x;
    o.items[1].pair = CELL.yw;
    for (uint k = 0; k < 4; k++) o.table[k] = o.items[0].n += k;
    o.items[1].pair.y++;
    CELL.z = o.table[CELL.y & 3] * 16 + o.items[1].pair.y;
}
