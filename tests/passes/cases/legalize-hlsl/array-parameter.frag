// A copy of an array of descriptors is indexed at run time.
// @hlsl
// @glslang -D
// @glslang -Od
// @glslang -e
// @glslang main
// @check OpAccessChain [^ ]+ %layers
// @forbid OpVariable %_ptr_(Function|Private)_[^ ]+
[[vk::binding(0)]] Texture2D layers[3];
[[vk::binding(1)]] SamplerState smooth;
[[vk::binding(2)]] cbuffer Settings { uint layer; };

float4 inner(Texture2D all[3], float2 uv) { return all[layer % 3].Sample(smooth, uv); }
float4 outer(Texture2D all[3], float2 uv) { return inner(all, uv) + all[1].Sample(smooth, uv); }
float4 main(float2 uv : TEXCOORD0) : SV_Target { return outer(layers, uv); }
