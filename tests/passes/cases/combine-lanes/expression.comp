// The operands are a vector, a shuffle, constants and unrelated scalars.
// @passes default
// @removes OpI(Add|Mul) %uint
// @removes OpSelect %uint
// @check OpExtInst %v3uint .* UMin
// @check OpSelect %v3uint
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    uvec4 v = CELL;
    uint i = gl_GlobalInvocationID.x;
    uvec3 r = uvec3(mix(i, min(v.x * 3 + v.w, 9u), v.y > 2), mix(7u, min(v.y * 5 + v.z, 20u), v.z > 3),
                    mix(i, min(v.z * 7 + v.x, 30u), v.x > 4));
    CELL = uvec4(r << 1, 0);
}
