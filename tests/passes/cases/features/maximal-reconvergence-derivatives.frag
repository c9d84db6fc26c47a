// With no subgroup operation in the module, the mode alone promises that a quad is whole again
// after the `if`, so that construct stays.
// @always OpSelectionMerge
// @always OpDPdx
// @count 0 OpVariable .* Function
#version 450
#extension GL_EXT_maximal_reconvergence : require
layout(location = 0) out vec4 color;

void main() [[maximally_reconverges]]
{
    float x = gl_FragCoord.x;
    for (int i = 0;; i++) {
        if (i > int(gl_FragCoord.y) / 2 % 4)
            break;
        x += dFdx(x * x) / 64;
    }
    color = vec4(x);
}
