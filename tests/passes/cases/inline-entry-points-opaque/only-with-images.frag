#version 450
// @removes OpFunctionCall [^ ]+ %tap_.*
// @keeps OpFunctionCall [^ ]+ %twice_.*
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
layout(binding = 0) uniform sampler2D image;
vec4 tap(sampler2D s) { return texture(s, uv); }
vec4 twice(vec4 v) { return v + v; }
void main() { color = twice(tap(image)); }
