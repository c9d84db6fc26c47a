// The index into a local array of textures is known once the loop is unrolled.
// @hlsl
// @glslang -D
// @glslang -Od
// @glslang -e
// @glslang main
// @removes OpLoopMerge
// @count 3 OpImageSampleImplicitLod
[[vk::binding(0)]] Texture2D first;
[[vk::binding(1)]] Texture2D second;
[[vk::binding(2)]] SamplerState smooth;

float4 main(float2 uv : TEXCOORD0) : SV_Target {
    Texture2D layers[3];
    layers[0] = first;
    layers[1] = second;
    layers[2] = first;
    float4 sum = 0;
    [unroll] for (int i = 0; i < 3; i++)
        sum = sum * 0.5 + layers[i].Sample(smooth, uv * (i + 1));
    return sum;
}
