// The loop's merge block is unreachable.
// @keeps OpLoopMerge
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    for (;;) {
        CELL.z += 3;
        if (CELL.z > 20) return;
    }
}
