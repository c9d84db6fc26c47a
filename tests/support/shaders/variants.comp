// A specialization constant of each type, all of which reach the output.
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require

layout(constant_id = 0) const bool flag = false;
layout(constant_id = 1) const int whole = 1;
layout(constant_id = 2) const uint natural = 2;
layout(constant_id = 3) const float single = 3;
layout(constant_id = 4) const double twice = 4;
layout(constant_id = 5) const float16_t tiny = 5.0hf;
layout(constant_id = 6) const int8_t byte = int8_t(6);
layout(constant_id = 7) const uint64_t wide = 7ul;

layout(binding = 0) buffer Data {
    uint64_t u64;
    double f64;
    float f32;
    int i32;
    uint u32;
    float16_t f16;
    int8_t i8;
};

void main()
{
    u64 = wide;
    f64 = twice;
    f32 = single;
    i32 = whole;
    u32 = flag ? 777u : natural;
    f16 = tiny;
    i8 = byte;
}
