// With a limit, an aggregate of that many members is split, and one of more is not.
// @passes scalar-replacement=2
// @removes OpVariable %_ptr_Function_Two
// @keeps OpVariable %_ptr_Function_Three
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
struct Two { uint a, b; };
struct Three { uint a, b, c; };
void main() {
    Two two;
    Three three;
    two.b = CELL.x;
    three.c = CELL.y;
    CELL.z = two.b * 16 + three.c;
}
