// The hardware copies these inputs to the next stage, though no instruction reads them.
// @passes default
// @norun a geometry shader
// @always OpDecorate .* PassthroughNV
// @always OpVariable .* Input
// @removes OpFunctionCall
#version 450
#extension GL_NV_geometry_shader_passthrough : require
layout(triangles) in;
layout(passthrough) in gl_PerVertex { vec4 gl_Position; };
layout(location = 0, passthrough) in vec4 colour[];
int layer() { return gl_PrimitiveIDIn & 3; }
void main() { gl_Layer = layer(); }
