#version 450
// @count 1 %trailing = OpVariable %_ptr_Input__arr_v4float_uint_2[_0-9]* Input
// @count 1 %indexed = OpVariable %_ptr_Input__arr_v4float_uint_4 Input
// @count 1 %whole = OpVariable %_ptr_Input__arr_v4float_uint_4 Input
layout(location = 0) in vec4 trailing[4];
layout(location = 4) in vec4 indexed[4];
layout(location = 8) in vec4 whole[4];
void main()
{
    vec4 copy[4] = whole;
    gl_Position = trailing[1] + indexed[0] + indexed[gl_VertexIndex & 3] + copy[0];
}
