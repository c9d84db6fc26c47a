// Every lane is active again after the call, whichever return it took.
// @removes OpFunctionCall
// @check OpSelectionMerge $exit
// @check OpLoopMerge
// @check $exit = OpLabel
// @check OpGroupNonUniformIAdd
#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
uint pick(uint x) { if (x < 3) return 1; for (uint k = 0; k < x; k++) if (k == 4) return 2; return 3; }
void main() { CELL.z = subgroupAdd(pick(CELL.x)); }
