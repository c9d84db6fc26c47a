// Only the variable that the arms disagree on needs a phi.
// @removes OpVariable .* Function
// @count 1 OpPhi
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    uint x = CELL.x, y;
    if (x < 4) y = x + 10; else y = x * 5;
    CELL.z = x + y;
}
