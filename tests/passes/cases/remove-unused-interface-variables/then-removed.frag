#version 450
// An input that turns on sample shading stays, even once its load has gone.
// @passes ssa-rewrite,eliminate-dead-code-aggressive,remove-unused-interface-variables,eliminate-dead-variables
// @removes %never|%only_in_dead_code|%unwritten
// @check OpEntryPoint .* %in_callee
// @check OpLoad %int %gl_SampleID
layout(location = 0) in float never;
layout(location = 1) in float only_in_dead_code;
layout(location = 2) in float in_callee;
layout(location = 0) out vec4 color;
layout(location = 1) out vec4 unwritten;
float get() { return in_callee; }
void main()
{
    float unused = only_in_dead_code + gl_SampleID;
    color = vec4(get());
}
