#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_8bit_storage : require
// The grammar says of none of these that it is needed.
// @nothing
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data { uint8_t bytes[4]; uint word; double wide; };
layout(binding = 1) writeonly uniform image1D line;

void main()
{
    word = uint((uint64_t(word) * 77ul) >> 3) + uint(bytes[1]);
    imageStore(line, 0, vec4(wide));
}
