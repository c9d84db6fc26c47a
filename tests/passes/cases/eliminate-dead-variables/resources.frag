#version 450
// From SPIR-V 1.4 on the entry point lists them all, which keeps only inputs and outputs.
// @env vulkan1.2
// @removes %unused_block|%Unused|%unused_image|OpTypeImage|%unused_private|PushConstant
// @keeps %used = OpVariable
// @keeps %unused_input = OpVariable
// @keeps SpecId
layout(constant_id = 0) const int COUNT = 2;
layout(binding = 0) uniform Unused { vec4 a[COUNT]; } unused_block;
layout(binding = 1) uniform sampler2D unused_image;
layout(binding = 2) uniform Used { vec4 a; } used;
layout(push_constant) uniform Push { float a; } unused_push;
layout(location = 0) in vec4 unused_input;
layout(location = 0) out vec4 color;
float unused_private;
void main() { color = used.a; }
