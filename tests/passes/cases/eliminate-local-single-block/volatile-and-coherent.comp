// @always OpLoad %uint
// @always OpStore
#version 450
layout(binding = 0) buffer Shaky { volatile uint a; };
layout(binding = 1) coherent buffer Seen { uint b; };
layout(binding = 2) buffer Results { uint c, d; };
void main() { a = 1; a = 2; c = a; b = 3; d = b; }
