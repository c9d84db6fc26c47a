// A store in one arm, or later in a loop, ends what was known.
// @keeps OpLoad %uint %(in_arm|in_loop)
// @keeps OpStore %(in_arm|in_loop)
// @removes OpLoad %uint %untouched
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
uint in_arm, in_loop, untouched;
void main() {
    in_arm = untouched = in_loop = 1;
    if (CELL.x > 3) in_arm = 2;
    uint sum = in_arm + untouched;
    for (uint k = 0; k < CELL.y; k++) { sum = sum * 3 + in_loop; in_loop = k; }
    CELL.z = sum;
}
