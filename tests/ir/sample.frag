#version 450
// A little of everything that passes look at, for tests that damage a module.
struct Light { vec3 direction; float power[2]; };
layout(binding = 0) uniform Scene { Light lights[2]; int count; };
layout(binding = 1) uniform sampler2D colours;
layout(constant_id = 0) const int STEP = 1;
layout(location = 0) sample in vec2 place;
layout(location = 0) out vec4 colour;

float shade(Light light, inout float total)
{
    total += light.power[1];
    return max(light.direction.z, 0.0);
}

void main()
{
    vec4 sum = textureLodOffset(colours, place, 0.0, ivec2(1, 0));
    float total = 0.0;
    for (int i = 0; i < count; i += STEP * 2) {
        switch (i) {
        case 0: sum.xy = sum.yx;
        case 1: continue;
        default: sum.z += shade(lights[1], total);
        }
        if (sum.w < 0.0)
            discard;
    }
    colour = vec4(sum.xyz, total);
}
