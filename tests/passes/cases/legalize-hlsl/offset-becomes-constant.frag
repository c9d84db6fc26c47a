// @hlsl
// @glslang -D
// @glslang -Od
// @glslang -e
// @glslang main
// @removes Lod.Offset
// @check Lod.ConstOffset
[[vk::binding(0)]] Texture2D first;
[[vk::binding(1)]] Texture2D second;
[[vk::binding(2)]] SamplerState smooth;

float4 tap(float2 uv, int2 offset) { return first.SampleLevel(smooth, uv, 0, offset); }
float4 main(float2 uv : TEXCOORD0) : SV_Target { return tap(uv, int2(1, -2)); }
