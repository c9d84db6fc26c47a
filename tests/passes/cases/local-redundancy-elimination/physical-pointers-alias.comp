// Both pointers lead to one place.
// @env vulkan1.2
// @always OpLoad %uint .* Aligned [0-9]+
#version 450
#extension GL_EXT_buffer_reference : require
layout(buffer_reference, std430) buffer Cell { uint n, before, after; };
layout(push_constant) uniform Pointers { Cell p, q; };
void main() {
    p.before = p.n;
    q.n = 40;
    p.after = p.n;
}
