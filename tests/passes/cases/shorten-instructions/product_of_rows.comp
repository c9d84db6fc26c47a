#version 450
// The product must not see the transpose, or Mesa rounds it differently.
// @passes ssa-rewrite,simplify-instructions,eliminate-dead-code-aggressive,shorten-instructions
// @check $transpose = OpTranspose
// @check $matrix = OpCompositeConstruct %mat3v3float
// @check OpVectorTimesMatrix %v3float $vector $matrix
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { vec4 cells[]; };

void main()
{
    uint i = 4u * gl_GlobalInvocationID.x;
    vec3 p = sqrt(abs(cells[i].xyz)), q = sqrt(abs(cells[i + 1u].xyz)) * 1.1;
    vec3 r = sqrt(abs(cells[i + 2u].xyz)) * 0.7, v = cells[i + 3u].xyz / 3.0;
    cells[i] = vec4(v * mat3(p.x, q.x, r.x, p.y, q.y, r.y, p.z, q.z, r.z), 0.0);
}
