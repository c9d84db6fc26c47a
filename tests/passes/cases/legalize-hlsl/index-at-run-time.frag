// @hlsl
// @glslang -D
// @glslang -Od
// @glslang -e
// @glslang main
// @status invalid
// @reason only known at run time
[[vk::binding(0)]] Texture2D first;
[[vk::binding(1)]] Texture2D second;
[[vk::binding(2)]] SamplerState smooth;

float4 main(float2 uv : TEXCOORD0) : SV_Target {
    Texture2D layers[2];
    layers[0] = second;
    layers[1] = first;
    return layers[uv.x > 0.5].Sample(smooth, uv);
}
