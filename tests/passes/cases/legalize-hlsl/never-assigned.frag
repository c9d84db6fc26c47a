// @hlsl
// @glslang -D
// @glslang -Od
// @glslang -e
// @glslang main
// @status invalid
// @reason never assigned
[[vk::binding(0)]] Texture2D first;
[[vk::binding(1)]] Texture2D second;
[[vk::binding(2)]] SamplerState smooth;

float4 main(float2 uv : TEXCOORD0) : SV_Target {
    Texture2D image;
    return image.Sample(smooth, uv);
}
