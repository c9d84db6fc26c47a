// @passes ssa-rewrite,merge-blocks
// @check OpLoopMerge [^ ]+ $next None
// @check OpFunctionCall
// @check $next = OpLabel
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void bump() { if (CELL.z > 5) return; CELL.z += 2; }
void main() {
    for (uint n = 0; n < CELL.x; n++) bump();
}
