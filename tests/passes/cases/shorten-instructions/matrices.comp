#version 450
// @passes ssa-rewrite,simplify-instructions,eliminate-dead-code-aggressive,shorten-instructions,eliminate-dead-code-aggressive
// @count 1 OpTranspose
// @count 1 OpMatrixTimesVector %v4float
// @count 1 OpVectorShuffle
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data { mat4 m; vec4 a, b, c; mat3 square; mat4x3 wide; vec3 v; };

void main()
{
    vec4 p = a, q = b, r = c;
    wide = mat4x3(p.x, q.x, r.x, p.y, q.y, r.y, p.z, q.z, r.z, p.w, q.w, r.w);
    v = mat3(m) * v;
}
