// Every value is exact.
// @passes default
// @removes OpTranspose|OpOuterProduct|OpMatrixTimes(Scalar|Vector|Matrix)|OpVectorTimesMatrix
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    mat3x2 m = mat3x2(2., 1., -1., 4., .5, 8.);
    vec3 v = vec3(3., .5, 7.);
    vec2 w = vec2(-5., .25);
    mat2x3 t = transpose(m), outer = outerProduct(v, w);
    mat3 p = t * m;
    mat3x2 s = m * 3.;
    vec3 all[8] = vec3[](vec3(m * v, 0.), w * m, t[1], outer[0], outer[1], p[0], p[2], vec3(s[2], 0.));
    CELL.xyz = floatBitsToUint(all[gl_GlobalInvocationID.x & 7]);
}
