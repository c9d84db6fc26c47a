// Both variables start as one constant, yet a case reads the very variable that it names.
// A switch whose selector is known leaves nothing behind.
// @passes default
// @flag for-driver
// @count 1 OpSwitch
// @count 2 OpVariable .* Function
// @check $x = OpLoad %uint $first
// @check $sum = OpIAdd %uint $x %uint_10
// @check OpStore $first $sum
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    uint x = 2, y = 2, mode = 1;
    switch (mode) { case 1: x += 3; y += 3; break; default: x = CELL.x; break; }
    switch (CELL.y) {
    case 1: x += 10; break;
    case 2: y *= 7; break;
    default: break;
    }
    CELL.z = x * 100 + y;
}
