// Work on vectors with equal lanes is done once; a vector with different lanes stays a vector.
// @passes default
// @count 1 OpFSub %float .*
// @count 1 OpExtInst %float .* Floor .*
// @count 1 OpExtInst %float .* FMax .*
// @count 1 OpFAdd %v4float .*
// @count 1 OpFMul %float .*
// @always OpDecorate .* NoContraction
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { vec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    vec4 cell = CELL;
    vec4 same = max(floor(vec4(3.0) - vec4(-cell.x)), vec4(-cell.y));
    precise vec4 product = vec4(-cell.z) * cell.w;
    CELL = mix(same + vec4(1.0, 2.0, 3.0, 4.0), product, bvec4(true, false, false, true));
}
