// @always OpImageRead
#version 450
layout(binding = 0, r32ui) uniform uimage2D image;
void main() {
    uvec4 before = imageLoad(image, ivec2(1));
    imageStore(image, ivec2(1), before + 9);
    imageStore(image, ivec2(2), imageLoad(image, ivec2(1)));
}
