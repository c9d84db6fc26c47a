// Writing one component keeps the others, also when the vector began undefined.
// @removes OpVariable .* Function
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    uvec3 v;
    v.x = CELL.x;
    v.z = 5;
    if (CELL.y > 3) v.x += v.z;
    v.y = v.x * 2;
    CELL.yzw = v;
}
