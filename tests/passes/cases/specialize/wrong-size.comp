// @passes default
// @set 4=1/8
// @status invalid
// @reason specialization constant 4 takes 4 bytes, not 8
#version 450
layout(constant_id = 4) const uint COUNT = 1;
layout(binding = 0) buffer Data { uint result; };
void main() { result = COUNT; }
