// The result depends on the order of the sum, on fusing, and on whether a sum starts from zero.
// @passes default
// @norun devices differ
// @keeps OpMatrixTimesVector
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    mat3 cancels = mat3(vec3(16777216.), vec3(1.), vec3(-16777216.));
    mat2 rounds = mat2(.1, .2, .3, .4), negative = mat2(-1., -1., -1., -1.);
    data[0].xyz = floatBitsToUint(cancels * vec3(1.));
    data[1].xy = floatBitsToUint(rounds * vec2(.7, 3.));
    data[2].xy = floatBitsToUint(negative * vec2(0.));
}
