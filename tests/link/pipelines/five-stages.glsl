#version 450
// What the fragment shader does not read goes all the way back. So does a position that is only
// handed on to be ignored.
#ifdef vert
layout(location = 0) out vec4 kept_corner;
layout(location = 1) out float gone_far;
layout(location = 2) out float kept_for_patch;
layout(location = 3) out float gone_twice_removed;

void main()
{
    float v = gl_VertexIndex + 0.5;
    gl_Position = vec4(tan(v));
    kept_corner = vec4(gl_VertexIndex / 2 * 4 - 1, gl_VertexIndex % 2 * 4 - 1, 0, 1);
    gone_far = tan(v + 1);
    kept_for_patch = v * 3;
    gone_twice_removed = tan(v + 2);
}
#endif

#ifdef tesc
layout(vertices = 3) out;
layout(location = 0) in vec4 kept_corner[];
layout(location = 1) in float gone_far[];
layout(location = 2) in float kept_for_patch[];
layout(location = 3) in float gone_twice_removed[];
layout(location = 0) out Corner { float unread; vec4 place; } kept_out[];
layout(location = 2) out float gone_out[];
layout(location = 3) out float kept_shared[];
layout(location = 4) out float gone_shared[];
layout(location = 5) patch out float kept_patch[2];
layout(location = 7) patch out float gone_patch;

void main()
{
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
    kept_out[gl_InvocationID].unread = tan(gone_far[0]);
    kept_out[gl_InvocationID].place = kept_corner[gl_InvocationID];
    gone_out[gl_InvocationID] = gone_far[gl_InvocationID];
    kept_shared[gl_InvocationID] = kept_for_patch[gl_InvocationID] + 1;
    gone_shared[gl_InvocationID] = gone_twice_removed[gl_InvocationID];
    barrier();
    if (gl_InvocationID == 0) {
        kept_patch[0] = tan(kept_shared[1]);
        kept_patch[1] = kept_shared[2];
        gone_patch = gone_shared[1];
        gl_TessLevelOuter = float[](2, 2, 2, 2);
        gl_TessLevelInner[0] = 2;
    }
}
#endif

#ifdef tese
layout(triangles) in;
layout(location = 0) in Corner { float unread; vec4 place; } kept_in[];
layout(location = 2) in float gone_in[];
layout(location = 5) patch in float kept_patch[2];
layout(location = 7) patch in float gone_patch;
layout(location = 0) out float gone_out;
layout(location = 1) out vec2 kept_out[2];

void main()
{
    gl_Position = mat3x4(kept_in[0].place, kept_in[1].place, kept_in[2].place) * gl_TessCoord;
    gone_out = tan(gone_in[1] + gone_patch) + gl_in[0].gl_Position.x + kept_in[0].unread;
    kept_out[0] = vec2(tan(gl_TessCoord.z));
    kept_out[1] = vec2(tan(kept_patch[0]), kept_patch[1] + gl_TessCoord.x * gl_TessCoord.y);
}
#endif

#ifdef geom
layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;
layout(location = 0) in float gone_in[];
layout(location = 1) in vec2 kept_in[][2];
layout(location = 0) out float kept_out[2];
layout(location = 2) out float gone_out;

// The inputs are gathered as DXC and Slang do it. The first can go only if this copy does.
struct Point { float far; vec2 pair[2]; };
#define POINT(i) Point(gone_in[i], kept_in[i])

void main()
{
    Point points[3] = Point[](POINT(0), POINT(1), POINT(2));
    for (int i = 0; i < 3; i++) {
        gl_Position = gl_in[i].gl_Position;
        gl_PrimitiveID = 5;
        kept_out[0] = tan(points[i].pair[0].y);
        kept_out[1] = points[i].pair[1].y;
        gone_out = tan(points[i].far + points[i].pair[1].x);
        EmitVertex();
    }
}
#endif

#ifdef frag
layout(location = 0) in float kept_in[2];
layout(location = 2) in float gone_in;
layout(location = 0) out vec4 kept_color;

void main()
{
    kept_color = vec4(kept_in[1], gl_PrimitiveID, 0, 1);
}
#endif
