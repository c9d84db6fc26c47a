// A dead read of any of these still turns on per-sample shading.
// @passes ssa-rewrite,eliminate-dead-code-aggressive
// @always OpLoad .* %(gl_SampleID|gl_SamplePosition|per_sample)
#version 450
layout(location = 0) sample in vec2 per_sample;
layout(location = 0) out vec4 color;
void main() {
    int id = gl_SampleID;
    vec2 position = gl_SamplePosition, value = per_sample;
    color = vec4(1);
}
