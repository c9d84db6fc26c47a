// @passes default
// @entry main 0x10
// @status invalid
// @reason no entry point named 'main' for that stage
#version 450
void main() { gl_Position = vec4(1); }
