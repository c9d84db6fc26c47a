// The variable that is accessed first gets the last phi, wherever it was declared.
// @check OpPhi %uint %uint_1 .*
// @check OpPhi %uint %uint_3 .*
// @check OpPhi %uint %uint_2 .*
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    uint a, b, c;
    b = 2; c = 3; a = 1;
    if (CELL.x > 3) { a = CELL.y; b = CELL.w; c = CELL.x; }
    CELL.z = a * 100 + b * 10 + c;
}
