// No loop or switch is put round the body. Only the return in a nested if needs a flag.
// @removes OpFunctionCall
// @forbid OpSwitch|OpLoopMerge
// @count 1 OpVariable %_ptr_Function_bool Function
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
uint guarded(uint x) { if (x < 2) return 1; if (x > 5) x -= 3; else return 9; return x * 2; }
uint nested(uint x, uint y) {
    if (x > 1) { if (y > 4) return 20; x += y; } else if (y == 2) return 30;
    return x;
}
void main() { CELL.z = guarded(CELL.x) + 100 * nested(CELL.x, CELL.y); }
