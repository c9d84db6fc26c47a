// The variables become values, and the debug information follows them.
// @passes default
// @glslang -gV
// @removes DebugDeclare
// @check $sum = OpPhi
// @check DebugValue [^ ]+ $sum
// @check DebugLine
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    uint sum = 0;
    for (uint k = 0; k < CELL.x; k++) sum += k;
    CELL.z = sum;
}
