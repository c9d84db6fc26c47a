#version 450
// Lavapipe reads the unset arm of these phis as zero, but not that of a select. In the second
// `if` only one lane is unset. The third has both arms set.
// @passes ssa-rewrite,if-conversion
// @count 2 OpPhi
// @count 1 OpSelect
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };

void main()
{
    uint i = gl_GlobalInvocationID.x;
    uint a = data[i].x;
    float b = float(data[i].y);
    float unset;
    if (a < 4)
        unset = atan(b);
    vec2 half_set;
    half_set.x = b;
    if (a > 2)
        half_set.y = atan(b + 1.0);
    float set = 1.0;
    if (a == 3)
        set = b * b;
    data[i] = floatBitsToUint(vec4(unset, half_set, set));
}
