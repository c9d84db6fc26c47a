#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
// @passes ssa-rewrite,eliminate-dead-code-aggressive,trim-capabilities
// @removes OpCapability Int64
// @keeps OpCapability Float64
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data { uint word; double unread; };

void main()
{
    uint64_t unused = uint64_t(word);
    word += 1u;
}
