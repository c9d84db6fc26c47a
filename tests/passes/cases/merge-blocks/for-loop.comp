// The test joins the header, and the body the continue target.
// @passes ssa-rewrite,merge-blocks
// @count 4 OpLabel
// @check OpLoopMerge $merge $body None
// @check OpBranchConditional [^ ]+ $body $merge
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    uint k = 1;
    for (uint n = 0; n < CELL.x; n++) k = k * 3 + n;
    CELL.z = k;
}
