// The driver may be given a value with which one arm of the second `if` is undefined.
// @passes default
// @check OpPhi %uint .*%uint_777
// @forbid OpSelect
// @norun it reads an undefined value
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uint data[]; };
#define CELL data[gl_GlobalInvocationID.x]
layout(constant_id = 0) const bool ON = true;
void main() {
    uint unset, seen = CELL;
    if (ON) unset = seen * 3u;
    if (seen > 9u) unset = 777u;
    CELL = unset;
}
