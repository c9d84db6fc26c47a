// Dividing by a constant costs no more than multiplying.
// @passes default
// @removes OpSelectionMerge
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    float x = float(CELL.x), y;
    if (x < 3.) y = x / 8.; else y = sqrt(x * x / 4.);
    CELL.z = uint(y * 64. + .5);
}
