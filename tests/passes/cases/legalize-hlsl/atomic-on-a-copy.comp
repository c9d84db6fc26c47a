// A texel pointer is made from a parameter.
// @hlsl
// @glslang -D
// @glslang -Od
// @glslang -e
// @glslang main
// @check OpImageTexelPointer [^ ]+ %counts
// @forbid OpVariable %_ptr_(Function|Private)_[^ ]+
[[vk::binding(0)]] RWTexture2D<uint> counts;

void count(RWTexture2D<uint> image, uint2 at) { InterlockedAdd(image[at], at.x + 1); }
[numthreads(4, 4, 1)] void main(uint2 id : SV_DispatchThreadID) { count(counts, id / 2); }
