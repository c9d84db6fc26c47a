// The branch computes nothing, but decides how often the store runs.
// @passes ssa-rewrite,eliminate-dead-code-aggressive
// @keeps OpBranchConditional
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    uint limit = CELL.x, skip = CELL.y;
    for (uint k = 0; k < 8; k++) {
        if (k == limit) break;
        if (k == skip) continue;
        CELL.z += 10;
    }
}
