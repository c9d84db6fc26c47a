#version 450
// Each shape of variable, with one part that is read and one that is not.
struct Pair { vec2 a; float b[2]; };

#ifdef vert
#define VARYING out
#else
#define VARYING in
#endif
layout(location = 0) VARYING vec3 gone_declared;
layout(location = 1, component = 0) VARYING float kept_x;
layout(location = 1, component = 1) VARYING vec2 gone_yz;
layout(location = 1, component = 3) VARYING float kept_w;
layout(location = 2) VARYING vec4 kept_vector;
layout(location = 3) VARYING vec2 kept_array[3];
layout(location = 6) VARYING mat3 kept_matrix;
layout(location = 9) flat VARYING dvec3 kept_doubles;
layout(location = 10, component = 2) flat VARYING double kept_double;
layout(location = 11) VARYING Pair kept_struct;
VARYING Block {
    layout(location = 17) vec2 first;
    layout(location = 14) vec2 second;
    layout(location = 15) flat int third;
} kept_block;
layout(location = 18) VARYING float kept_indexed[2];
layout(location = 20) VARYING vec2 kept_interpolated;

#ifdef vert
layout(location = 16) out float gone_sum;
layout(location = 21) out float gone_read_back;

void main()
{
    float v = gl_VertexIndex + 0.5;
    gl_Position = vec4(gl_VertexIndex / 2 * 4 - 1, gl_VertexIndex % 2 * 4 - 1, 0, 1);
    gl_ClipDistance[0] = v - 0.6;
    gone_declared = vec3(tan(v));
    gone_read_back = v * v;
    kept_x = gone_read_back + 1;
    gone_yz = vec2(tan(v + 1));
    kept_w = v * 3;
    kept_vector = vec4(v, tan(v + 2), v * 5, tan(v + 3));
    kept_array[0] = vec2(tan(v + 4));
    kept_array[1] = vec2(v * 7, v);
    kept_array[2] = vec2(tan(v + 5));
    kept_matrix = mat3(vec3(tan(v + 6)), vec3(tan(v + 7), v * 11, tan(v + 8)), vec3(v * 13));
    kept_doubles = dvec3(tan(v + 9), tan(v + 10), v * 17);
    kept_double = v * 19;
    kept_struct = Pair(vec2(tan(v + 11)), float[](tan(v + 12), v * 23));
    kept_block.first = vec2(v * 29);
    kept_block.second = vec2(tan(v + 13));
    kept_block.third = gl_VertexIndex + 1;
    kept_indexed = float[](v * 31, v * 37);
    kept_interpolated = vec2(v * 41, v * 43);
    gone_sum = 0;
    for (int i = 0; i <= gl_VertexIndex; i++)
        gone_sum += tan(v * i);
}
#else
layout(location = 0) out vec4 kept_color;

void main()
{
    vec3 unused = gone_declared * gone_yz.x;
    kept_color.r = kept_x + kept_w + dot(kept_vector.xz, kept_array[1]);
    kept_color.g = kept_matrix[1].y + length(kept_matrix[2]) + kept_struct.b[1];
    kept_color.b = float(kept_doubles.z + kept_double) + kept_block.first.y * kept_block.third;
    kept_color.a = kept_indexed[int(gl_FragCoord.x) % 2] + interpolateAtCentroid(kept_interpolated).y;
}
#endif
