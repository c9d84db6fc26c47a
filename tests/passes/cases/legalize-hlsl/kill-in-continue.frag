// The function must be inlined into a continue construct, which may not hold its kill.
// @hlsl
// @glslang -D
// @glslang -Od
// @glslang -e
// @glslang main
// @count 1 OpFunctionCall
// @count 1 OpKill
// @removes OpFunctionParameter
[[vk::binding(0)]] Texture2D first;
[[vk::binding(1)]] Texture2D second;
[[vk::binding(2)]] SamplerState smooth;

float advance(Texture2D image, float2 uv) {
    if (frac(uv.y) > 0.8)
        discard;
    return 1 + abs(image.SampleLevel(smooth, uv, 0).x);
}

float4 main(float2 uv : TEXCOORD0) : SV_Target {
    float sum = 0;
    for (float x = 0; x < 4; x += advance(first, uv))
        sum += x;
    return sum;
}
