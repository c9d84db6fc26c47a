// @hlsl
// @glslang -D
// @glslang -Od
// @glslang -e
// @glslang main
// @set 0=1
// @norun spirv-opt is not given the value
// @removes OpLoad [^ ]+ %first
// @check OpLoad [^ ]+ %second
[[vk::constant_id(0)]] const bool is_night = false;
[[vk::binding(0)]] Texture2D first;
[[vk::binding(1)]] Texture2D second;

Texture2D pick() { if (is_night) return second; return first; }
float4 main(float4 at : SV_Position) : SV_Target { return pick().Load(int3(at.xy, 0)); }
