// Each load takes the value of the last store.
// @removes OpVariable .* Function
// @count 0 OpPhi|OpUndef
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    uint x = CELL.x;
    x = x * 3 + CELL.y;
    float f = float(x);
    bool odd = (x & 1) == 1;
    CELL.zw = uvec2(f * 0.5, odd);
}
