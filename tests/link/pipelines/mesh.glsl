#version 450
#extension GL_EXT_mesh_shader : require

#ifdef task
layout(local_size_x = 1) in;
taskPayloadSharedEXT float kept_payload;

void main()
{
    kept_payload = 3;
    EmitMeshTasksEXT(1, 1, 1);
}
#endif

#ifdef mesh
layout(local_size_x = 1) in;
layout(triangles, max_vertices = 3, max_primitives = 1) out;
taskPayloadSharedEXT float kept_payload;
layout(location = 0) out vec2 gone_vertex[];
layout(location = 1) out float kept_vertex[][2];
layout(location = 3) perprimitiveEXT out vec4 gone_primitive[];
layout(location = 4) perprimitiveEXT out vec4 kept_primitive[];

void main()
{
    SetMeshOutputsEXT(3, 1);
    for (int i = 0; i < 3; i++) {
        gl_MeshVerticesEXT[i].gl_Position = vec4(i / 2 * 4 - 1, i % 2 * 4 - 1, 0, 1);
        gone_vertex[i] = vec2(tan(kept_payload + i));
        kept_vertex[i][0] = tan(kept_payload * i);
        kept_vertex[i][1] = kept_payload + i;
    }
    gone_primitive[0] = vec4(tan(kept_payload));
    kept_primitive[0] = vec4(kept_payload * 5);
    gl_PrimitiveTriangleIndicesEXT[0] = uvec3(0, 1, 2);
}
#endif

#ifdef frag
layout(location = 1) in float kept_vertex[2];
layout(location = 3) perprimitiveEXT in vec4 gone_primitive;
layout(location = 4) perprimitiveEXT in vec4 kept_primitive;
layout(location = 0) out vec4 kept_color;

void main()
{
    kept_color = kept_primitive + kept_vertex[1];
}
#endif
