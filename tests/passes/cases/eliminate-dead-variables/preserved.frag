#version 450
// @passes remove-unused-interface-variables,eliminate-dead-variables,eliminate-dead-members
// @env vulkan1.2
// @flag preserve-bindings
// @flag preserve-interface
// @removes %unused_private
// @keeps %unused_block|%unused_input
// @keeps Offset
layout(binding = 0) uniform Unused { vec4 a, b; } unused_block;
layout(location = 0) in vec4 unused_input;
layout(location = 0) out vec4 color;
float unused_private;
void main() { color = vec4(1); }
