// Inserts become a construct, extracts a shuffle, and a vector put back together is itself.
// @passes default
// @count 0 OpCompositeInsert
// @count 1 OpVectorShuffle
// @count 1 OpCompositeConstruct
#version 450
layout(binding = 0) buffer Data { uvec4 u, v, built, mixed, same; };
void main() {
    uvec4 a = u, b = v, c;
    c.x = a.x + 1; c.y = a.y * 3; c.z = b.z + 2; c.w = 9;
    built = c;
    mixed = uvec4(b.w, a.x, b.y, a.z);
    same = uvec4(a.xy, a.z, a.w);
}
