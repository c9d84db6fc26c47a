#version 450
// Two lanes are swapped, and the small matrix has a second use.
// @passes ssa-rewrite,simplify-instructions,eliminate-dead-code-aggressive,shorten-instructions
// @forbid OpTranspose
// @always OpMatrixTimesVector %v3float
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data { mat4 m; vec4 a, b, c; mat3 square; mat4x2 wide; vec3 v; };

void main()
{
    vec4 p = a, q = b;
    wide = mat4x2(p.x, q.x, q.y, p.y, p.z, q.z, p.w, q.w);
    mat3 small = mat3(m);
    v = small * v;
    square = small;
}
