// @hlsl
// @glslang -D
// @glslang -Od
// @glslang -e
// @glslang main
// @status invalid
// @reason chosen at run time ('first' or 'second')
[[vk::binding(0)]] Texture2D first;
[[vk::binding(1)]] Texture2D second;
[[vk::binding(2)]] SamplerState smooth;

float4 main(float2 uv : TEXCOORD0) : SV_Target {
    Texture2D image = first;
    if (uv.x > 0.5)
        image = second;
    return image.Sample(smooth, uv);
}
