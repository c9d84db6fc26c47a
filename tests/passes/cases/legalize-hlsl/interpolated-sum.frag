// @hlsl spirv-val wants an interpolated value to come straight from an input
// @glslang -D
// @glslang -Od
// @glslang -e
// @glslang main
// @status invalid
// @reason not an input
float4 nudged(float4 value) { return EvaluateAttributeSnapped(value, int2(1, 2)); }
float4 main(float4 color : COLOR) : SV_Target { return nudged(color + 1); }
