// With 16-bit storage alone there may be no half constant, undefined value or arithmetic.
// @passes default
// @forbid Op(Constant|ConstantNull|Undef|Phi) %half
// @always OpFConvert %half
#version 450
#extension GL_EXT_shader_16bit_storage : require
layout(binding = 0) buffer Data { float source; float16_t rounded; float widened; };
void main() {
    float x = source;
    rounded = float16_t(x);
    widened = float(rounded);
}
