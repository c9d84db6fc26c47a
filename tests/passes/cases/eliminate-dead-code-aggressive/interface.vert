// Inputs, outputs, bindings, layouts and specialization constants stay, used or not.
// @always OpVariable .* (Input|Output|Uniform|UniformConstant|StorageBuffer|PushConstant)
// @always Location|Binding|DescriptorSet|Offset|ArrayStride|MatrixStride|BuiltIn|SpecId
// @always OpSpecConstant(True)?
#version 450
layout(constant_id = 3) const int UNUSED_COUNT = 4;
layout(constant_id = 4) const bool UNUSED_FLAG = true;
layout(binding = 0) uniform Unused { mat4 matrix; float list[5]; };
layout(binding = 1) readonly buffer AlsoUnused { float packed_list[5]; };
layout(set = 1, binding = 2) uniform sampler2D unused_image;
layout(push_constant) uniform Push { vec2 unused_offset; };
layout(location = 0) in vec4 position;
layout(location = 1) in ivec2 unused_input;
layout(location = 3) out vec3 unused_output;
void main() { gl_Position = position; }
