// @removes OpVariable .* Function
#version 450
layout(location = 0) in vec4 corners[3];
void main() {
    vec4 copy[3] = corners;
    gl_Position = copy[gl_VertexIndex % 3];
}
