// @removes OpVariable .* Function
// @always OpVariable .* (Input|Output)
#version 450
layout(binding = 0) uniform Camera { mat4 view; int steps; };
layout(location = 0) in vec3 position;
layout(location = 0) out vec3 moved;
invariant gl_Position;
void main() {
    vec4 p = vec4(position, 1);
    for (int k = 0; k <= steps; k++) p.xy += position.zx;
    moved = p.xyz;
    gl_Position = view * p;
}
