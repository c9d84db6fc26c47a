// phi(x, undef) is not x here, because x does not dominate the merge. The two floats share
// one OpUndef.
// @removes OpVariable .* Function
// @count 2 OpPhi %float
// @count 1 OpUndef %float
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { vec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    float p, q;
    bool set = CELL.x > 0.7;
    if (set) { p = CELL.y * 2.0; q = CELL.z + 1.0; }
    if (set) CELL.w = p - q;
}
