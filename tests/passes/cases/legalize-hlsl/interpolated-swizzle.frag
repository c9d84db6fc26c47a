// @hlsl spirv-val wants an interpolated value to come straight from an input
// @glslang -D
// @glslang -Od
// @glslang -e
// @glslang main
// @norun spirv-opt cannot legalize it
// @check $whole = OpExtInst %v4float [^ ]+ InterpolateAtOffset %color
// @check OpVectorShuffle %v2float $whole [^ ]+ 3 1
float2 main(float4 color : COLOR) : SV_Target { return EvaluateAttributeSnapped(color.wy, int2(1, 2)); }
