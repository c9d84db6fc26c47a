// The variable is set before the switch, and a case reads it, unless another falls into that case.
// @passes ssa-rewrite,demote-phis
// @check OpStore $variable [^ ]+
// @check OpSwitch
// @check $old = OpLoad %uint $variable
// @check OpIAdd %uint $old %uint_10
// @count <=1 OpPhi
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    uint x = CELL.x;
    switch (CELL.y) {
    case 1: x += 10; break;
    case 2: if (CELL.w > 3) { x = 7; break; }
    case 3: x = x * 5; break;
    }
    CELL.z = x;
}
