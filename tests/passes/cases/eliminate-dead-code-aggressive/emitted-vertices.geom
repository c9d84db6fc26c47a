// Each emit consumes the outputs, so the first store is not dead.
// @norun a geometry shader
// @always OpStore
// @always OpEmitVertex|OpEndPrimitive
#version 450
layout(points) in;
layout(line_strip, max_vertices = 2) out;
void main() {
    gl_Position = vec4(0);
    EmitVertex();
    gl_Position = vec4(1);
    EmitVertex();
    EndPrimitive();
}
