// Emitting a vertex reads the outputs and leaves them undefined, so an equal store counts too.
// @norun a geometry shader
// @always OpStore
#version 450
layout(points) in;
layout(points, max_vertices = 2) out;
void main() { gl_Position = vec4(1); EmitVertex(); gl_Position = vec4(1); EmitVertex(); }
