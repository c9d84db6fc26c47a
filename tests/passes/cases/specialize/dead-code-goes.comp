// One constant is given, and the others are frozen at their defaults.
// @passes default
// @flag freeze
// @set 0=2
// @forbid SpecId|OpSpecConstant[A-Za-z]*
// @removes OpSwitch|OpBranchConditional|OpFunctionCall|OpLoopMerge|OpExtInst|Workgroup
// @always Binding
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
layout(binding = 1) uniform Unused { float angle; };
layout(constant_id = 0) const int MODE = 0;
layout(constant_id = 1) const bool SLOW = false;
layout(constant_id = 2) const float GAIN = 0.5;
shared uint scratch;
uint slow(uint x) { for (uint k = 0; k < x; k++) scratch += uint(sin(angle)); return scratch; }
void main() {
    uint x = CELL.x;
    switch (MODE + 1) {
    case 1: x = slow(x); break;
    case 3: x += 10;
    case 4: x *= 3; break;
    default: x = 0;
    }
    if (SLOW || GAIN > 1.0) x = slow(x);
    CELL.z = x;
}
