// @passes default
// @set 0=-2
// @forbid OpSpecConstant[A-Za-z]*
// @check $offset = OpConstantComposite %v2int %STEP %int_n1
// @check ConstOffset $offset
#version 450
layout(constant_id = 0) const int STEP = 1;
layout(binding = 0) uniform sampler2D image;
layout(location = 0) in vec2 place;
layout(location = 0) out vec4 color;
void main() { color = textureOffset(image, place, ivec2(STEP, STEP + 1)); }
