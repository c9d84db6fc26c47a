// Only a signed integer fills its word with its sign.
// @passes default
// @set 0=0xff/1
// @set 1=0xff/1
// @set 2=0x8000/2
// @set 3=0x8000/2
// @set 4=0xbe00/2
// @set 5=0x80000000
// @set 6=0xfffffffe00000001/8
// @set 7=0xc004000000000000/8
// @forbid SpecId|OpSpecConstant[A-Za-z]*
// @check OpConstant %char -1
// @check OpConstant %uchar 255
// @check OpConstant %short -32768
// @check OpConstant %ushort 32768
// @check OpConstant %half -0x1.8p.0
// @check OpConstant %float -0
// @check OpConstant %long -8589934591
// @check OpConstant %double -2.5
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(constant_id = 0) const int8_t A = int8_t(1);
layout(constant_id = 1) const uint8_t B = uint8_t(1);
layout(constant_id = 2) const int16_t C = 1s;
layout(constant_id = 3) const uint16_t D = 1us;
layout(constant_id = 4) const float16_t E = 1.0hf;
layout(constant_id = 5) const float F = 1.0;
layout(constant_id = 6) const int64_t G = 1l;
layout(constant_id = 7) const double H = 1.0lf;
layout(binding = 0) buffer Data {
    int8_t a; uint8_t b; int16_t c; uint16_t d; float16_t e; float f; int64_t g; double h;
};
void main() { a = A; b = B; c = C; d = D; e = E; f = F; g = G; h = H; }
