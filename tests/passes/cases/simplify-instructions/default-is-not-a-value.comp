// @always OpIMul|OpBranchConditional|OpSpecConstant|OpSpecConstantFalse
// @spec 0=6
// @spec 1=1
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
layout(constant_id = 0) const uint SCALE = 1;
layout(constant_id = 1) const bool ON = false;
void main() { if (ON) CELL.z = CELL.x * SCALE; }
