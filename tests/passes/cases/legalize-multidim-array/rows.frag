#version 450
// Row by row: [1][2] is 5, and [row][1] is 3 * row + 1.
// @hlsl Vulkan has no arrays of arrays of descriptors
// @norun nor has the device
// @check OpTypeArray [^ ]+ %uint_6
// @check OpAccessChain [^ ]+ %grid %int_5
// @check $start = OpIMul [^ ]+ [^ ]+ %int_3
// @check $index = OpIAdd [^ ]+ $start %int_1
// @check OpAccessChain [^ ]+ %grid $index
layout(binding = 0) uniform sampler2D grid[2][3];
layout(binding = 1) uniform Settings { int row; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
void main() { color = texture(grid[1][2], uv) + texture(grid[row][1], uv); }
