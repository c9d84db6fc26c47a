// The lane that is read stays unset in the first `if`, so the second has an undefined arm.
// @passes default
// @check OpPhi %uint .*%uint_777
// @forbid OpSelect
// @norun it reads an undefined value
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uint data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    uint seen = CELL, result = 777u;
    uvec4 unset;
    if (seen > 3u) unset.y = 1u;
    if (seen > 9u) result = unset.z;
    CELL = result;
}
