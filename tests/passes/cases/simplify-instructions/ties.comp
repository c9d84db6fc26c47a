// @passes default
// @norun lavapipe rounds a double 1.5 to 1
// @check OpStore [^ ]+ %half_0x1p_1
// @check OpStore [^ ]+ %float_n4
// @check OpStore [^ ]+ %double_2
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(binding = 0) buffer Data { float16_t h; float f; double d; };
void main() {
    float16_t x = 1.5hf;
    float y = -3.5;
    double z = 1.5lf;
    h = roundEven(x);
    f = roundEven(y);
    d = roundEven(z);
}
