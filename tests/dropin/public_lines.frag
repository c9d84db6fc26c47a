#version 450
// Has something for each pass that public_lines.txt names, and compiles for Vulkan and OpenGL.

layout(constant_id = 0) const int LIGHTS = 3;
layout(constant_id = 1) const int SCALE = 1;
layout(constant_id = 2) const int MODE = 0;

layout(binding = 0) uniform Lights { vec4 colors[64]; float unused; };
layout(binding = 1) uniform sampler2D images[2];
layout(location = 0) in vec2 place;
layout(location = 0) out vec4 color;

struct Surface { vec4 albedo; float shine; };

float never_called(float x) { return x * 2; }

vec4 shade(Surface surface, int light)
{
    if (surface.albedo.a < 0.1)
        discard;
    if (MODE + 1 == 2)
        return surface.albedo;
    return surface.albedo * colors[light * 4 / SCALE % 64] * surface.shine;
}

void main()
{
    Surface surface = Surface(texture(images[MODE & 1], place), 0.5);
    int two = 2;
    color = vec4(two + 1);
    for (int light = 0; light < LIGHTS; light++)
        color += shade(surface, light);
}
