// One triangle in each cell of a grid, so that none hides another. Its depth comes from arithmetic
// that a compiler may fuse or reorder, and some of the products are also used by code that is dead.
#version 450

#ifdef INVARIANT
invariant gl_Position;
#endif

#ifdef SPECIALIZED
layout(constant_id = 7) const uint bones = 1;
#else
const uint bones = 3;
#endif

layout(push_constant) uniform Scene {
    mat4 model;
    vec4 wind;
    uint columns;
};

mat4 bone(uint index, vec3 p)
{
    float c = cos(p.x * 1.7 + float(index)), s = sin(p.y * 2.3 - wind.w);
    return model * mat4(c, s, 0.1, 0, -s, c, 0.2, 0, 0.3, p.z * 0.7 + 0.1, 0.9, 0, wind.xyz * p, 1);
}

vec3 sway(vec3 p, out float unused)
{
    vec3 push = p.yzx * wind.xyz;
    float lift = p.x * p.y;
    unused = length(push) + lift;
    if (bones % 2 == 0)
        return push * lift - p;
    return push + p * 0.37 + (lift + wind.w);
}

void main()
{
    uint cell = gl_VertexIndex / 3, corner = gl_VertexIndex % 3;
    vec2 place = vec2(cell % columns, cell / columns) + vec2(corner & 1, corner >> 1) * 0.9 + 0.05;
    vec2 xy = place * (2.0 / float(columns)) - 1.0;

    float unused;
    vec3 p = sway(vec3(xy, xy.x * xy.y + 0.3), unused);
    vec4 sum = vec4(0);
    for (uint i = 0; i < bones; i++)
        sum += bone(i, p) * vec4(p, 1) * (0.21 * float(i) + 0.13);
    vec4 scaled = sum * wind;
    unused += dot(scaled, model * sum);
    if (bones > 8)
        sum = normalize(scaled) * unused;
    vec3 terms = mix(scaled + sum.wzyx, model * sum, 0.3).xyz * 0.02;

#ifdef REORDERED
    precise float z = terms.x + (terms.y + 0.5);
#else
    float z = (terms.x + terms.y) + 0.5;
#endif
    gl_Position = vec4(xy, terms.z * 0.7 + z, 1);
}
