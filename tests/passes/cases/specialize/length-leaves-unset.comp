// The array is a variable until its length is known, and its element then turns out to be undefined.
// @passes default
// @set 0=2
// @check OpPhi %uint .*%uint_777
// @forbid OpSelect
// @norun it reads an undefined value
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uint data[]; };
#define CELL data[gl_GlobalInvocationID.x]
layout(constant_id = 0) const uint LENGTH = 4u;
void main() {
    uint array[LENGTH], seen = CELL;
    array[0] = seen;
    uint unset = array[1];
    if (seen > 9u) unset = 777u;
    CELL = unset;
}
