// The input reaches the interpolation through a struct and two parameters.
// @hlsl spirv-val wants an interpolated value to come straight from an input
// @glslang -D
// @glslang -Od
// @glslang -e
// @glslang main
// @check OpExtInst %v4float [^ ]+ InterpolateAtOffset %v_color
// @forbid OpVariable %_ptr_(Function|Private)_[^ ]+
struct Varyings { float4 color : COLOR; float2 uv : TEXCOORD0; };

float4 nudged(float4 value) { return EvaluateAttributeSnapped(value, int2(1, 2)); }
float4 main(Varyings v) : SV_Target { return nudged(v.color) * v.uv.x; }
