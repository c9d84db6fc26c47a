// @passes default
// @removes OpAccessChain
// @count 1 OpLoad
// @count 1 OpStore
#version 450
layout(location = 0) out vec4 color;
void main() {
    color.y = gl_FragCoord.x / 64;
    color.x = 0.25;
    color.z = gl_FragCoord.y / 32;
    color.w = 1;
}
