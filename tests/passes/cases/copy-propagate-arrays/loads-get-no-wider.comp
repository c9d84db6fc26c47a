// A matrix that was loaded by columns may end past the buffer's range. One that was not stays whole.
// @passes default
// @removes OpVariable .* Function
// @count 1 OpLoad %mat2v4float
// @forbid OpLoad %mat3v4float
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
layout(binding = 1) uniform Tables { mat2x4 small[2]; mat3x4 large[2]; uint kinds[2]; };
#define BY_COLUMNS(i) mat3x4(large[i][0], large[i][1], large[i][2])
struct Bone { mat3x4 frame; uint kind; };
void main() {
    mat2x4 whole[2] = mat2x4[](small[0], small[1]);
    mat3x4 plain[2] = mat3x4[](BY_COLUMNS(0), BY_COLUMNS(1));
    Bone bones[2] = Bone[](Bone(BY_COLUMNS(0), kinds[0]), Bone(BY_COLUMNS(1), kinds[1]));
    uvec4 k = CELL & 1;
    CELL = floatBitsToUint(whole[k.x] * vec2(1, 0)) ^ floatBitsToUint(plain[k.y] * vec3(0, 1, 0)) ^
           floatBitsToUint(bones[k.z].frame * vec3(0, 0, 1));
}
