#version 450
// @removes "unused[a-z_]*"
// @check OpMemberName %Scene 0 "lights"
// @check OpMemberName %Scene 1 "view"
// @count 1 OpMemberDecorate %Light 0 Offset 16
// @count 1 OpMemberDecorate %Scene 0 Offset 64
// @count 1 OpMemberDecorate %Scene 1 Offset 176
// @count 1 OpMemberDecorate %Scene 1 RowMajor
// @count 1 OpMemberDecorate %Push 0 Offset 4
// @keeps ArrayStride 48
// @keeps BuiltIn|"unwritten"
struct Light { vec4 unused_before; vec4 color; float unused_after; };
layout(binding = 0) uniform Scene {
    mat4 unused_matrix;
    Light lights[2];
    float unused_scalar;
    layout(row_major) mat4 view;
};
layout(push_constant) uniform Push { float unused_first; float scale; };
layout(location = 0) out Block { vec4 unwritten; vec4 written; } result;
void main()
{
    result.written = lights[gl_VertexIndex & 1].color * scale;
    gl_Position = view[1];
}
