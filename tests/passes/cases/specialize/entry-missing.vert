// @passes default
// @entry other
// @status invalid
// @reason no entry point named 'other'
#version 450
void main() { gl_Position = vec4(1); }
