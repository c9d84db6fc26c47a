// An empty case may lead straight to the merge block, but not one that another falls into.
// @passes ssa-rewrite,merge-blocks
// @check OpSelectionMerge $merge None
// @check OpSwitch [^ ]+ [^ ]+ 0 $merge 1 $merge 2 [^ ]+ 3 $last
// @check $last = OpLabel
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    uint k = 9;
    switch (CELL.x) {
    case 0: case 1: k = 4; break;
    case 2: CELL.w = 1; k = 6;
    case 3: break;
    default: k = CELL.y;
    }
    CELL.z = k;
}
