// Rounding, abs and sign change nothing the second time; fract can, and two different ones stay.
// @count 1 OpExtInst .* Floor .*
// @count 1 OpExtInst .* FAbs .*
// @count 1 OpExtInst .* SSign .*
// @count 2 OpExtInst .* Fract .*
// @count 1 OpExtInst .* Ceil .*
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { vec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    CELL = vec4(floor(floor(CELL.x)), ceil(abs(abs(CELL.y))), sign(sign(int(CELL.z))),
                fract(fract(CELL.w)));
}
