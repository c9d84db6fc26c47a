// Phis must lead their block and merges must touch their branch, with OpLine all around.
// @glslang -g
// @removes %(sum|k) = OpVariable
// @check OpLine
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    uint sum = 0;
    for (uint k = 0; k < CELL.x; k++)
        if (k != 2)
            sum += k;
    CELL.z = sum;
}
