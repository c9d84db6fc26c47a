// Resources pass through a struct, a static, a parameter and a result with two returns.
// @hlsl
// @glslang -D
// @glslang -Od
// @glslang -e
// @glslang main
// @forbid OpFunctionCall|OpPhi %[0-9]+
// @count 2 OpImageSampleImplicitLod
[[vk::binding(0)]] Texture2D first;
[[vk::binding(1)]] Texture2D second;
[[vk::binding(2)]] SamplerState smooth;

struct Material { Texture2D image; SamplerState filter; float gain; };
static Material current;

Texture2D pick(bool is_first) { if (is_first) return first; return second; }
float4 shade(Material m, float2 uv) { return m.image.Sample(m.filter, uv) * m.gain; }

float4 main(float2 uv : TEXCOORD0) : SV_Target {
    current.image = pick(true);
    current.filter = smooth;
    current.gain = uv.x > 0.5 ? 2.0 : 3.0;
    float4 sum = shade(current, uv);
    current.image = pick(false);
    return sum - shade(current, uv.yx);
}
