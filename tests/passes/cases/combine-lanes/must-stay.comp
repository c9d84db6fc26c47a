// A lane is used again, operations differ, a result is precise, and the lanes come from outside a loop.
// @passes default
// @forbid Op(IAdd|ISub|IMul|BitwiseXor|FMul) %v2(uint|float)
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    uvec4 v = CELL;
    uint again = v.x + v.z;
    uvec2 sum = uvec2(again, v.y + v.w) << again;
    sum |= uvec2(v.x - v.z, v.y * v.w);
    vec4 f = vec4(v);
    precise float first = f.x * f.z, second = f.y * f.w;
    sum |= uvec2(vec2(first, second)) << 8;
    uint low = v.x ^ v.z, high = v.y ^ v.w;
    for (uint i = 0; i < v.x; i++) sum = sum << 1 | uvec2(low, high);
    CELL = sum.xyxy;
}
