#version 450
#extension GL_EXT_fragment_shader_barycentric : require
// Outputs that no plain load in the next stage speaks for. This pipeline is not drawn.
layout(constant_id = 0) const int COUNT = 2;

#ifdef vert
layout(location = 0, xfb_buffer = 0, xfb_offset = 0) out float kept_captured;
layout(location = 1, xfb_buffer = 0) out float gone_not_captured;
layout(location = 2, xfb_buffer = 1) out Block { layout(xfb_offset = 0) float a; } kept_block;
layout(location = 3) out float kept_sample;
layout(location = 4) out float kept_per_vertex;
layout(location = 5) out float gone_after_per_vertex;
layout(location = 6) out float kept_of_open_length[COUNT];

void main()
{
    float v = gl_VertexIndex;
    gl_PointSize = sinh(v);
    gl_CullDistance[0] = sinh(v + 1);
    kept_captured = sinh(v + 2);
    gone_not_captured = tan(v);
    kept_block.a = sinh(v + 3);
    kept_sample = v;
    kept_per_vertex = sinh(v + 4);
    gone_after_per_vertex = tan(v + 1);
    kept_of_open_length[COUNT - 1] = sinh(v + 5);
}
#else
layout(location = 3) sample in float kept_sample;
layout(location = 4) pervertexEXT in float kept_per_vertex[];
layout(location = 6) in float kept_of_open_length[COUNT];
layout(location = 0) out vec4 kept_color;
layout(location = 1) out vec4 kept_never_written;

void main()
{
    float unused = kept_sample;
    kept_color = vec4(kept_per_vertex[1] + kept_of_open_length[COUNT - 1]);
}
#endif
