// @passes default
// @set 0=20
// @set 0=30
// @norun a pipeline takes one value for an id
// @check %VALUE = OpConstant %uint 30
#version 450
layout(constant_id = 0) const uint VALUE = 1;
layout(binding = 0) buffer Data { uint result; };
void main() { result = VALUE; }
