// @passes default
// @set 0=1/1
// @status invalid
// @reason specialization constant 0 takes 4 bytes, not 1
#version 450
layout(constant_id = 0) const bool ON = false;
layout(binding = 0) buffer Data { uint result; };
void main() { if (ON) result = 100; }
