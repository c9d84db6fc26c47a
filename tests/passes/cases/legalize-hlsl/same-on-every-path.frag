// Each path that sets the texture sets the same one.
// @hlsl
// @glslang -D
// @glslang -Od
// @glslang -e
// @glslang main
// @norun spirv-opt cannot legalize it
// @check $image = OpLoad [^ ]+ %second
// @check OpSampledImage [^ ]+ $image
// @count 0 OpLoad [^ ]+ %first
[[vk::binding(0)]] Texture2D first;
[[vk::binding(1)]] Texture2D second;
[[vk::binding(2)]] SamplerState smooth;

float4 main(float2 uv : TEXCOORD0) : SV_Target {
    Texture2D image;
    for (float x = uv.x; x < 4; x += 1) {
        if (x > 2)
            image = second;
        else if (x > uv.y)
            image = second;
    }
    return image.SampleLevel(smooth, uv, 0);
}
