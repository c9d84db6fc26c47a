// Other fragments write the buffer until the interlock begins.
// @norun needs fragment interlocks
// @always OpLoad %float
// @always Op(Begin|End)InvocationInterlockEXT
#version 450
#extension GL_ARB_fragment_shader_interlock : require
layout(binding = 0) coherent buffer Data { float total; };
layout(location = 0) out float early;
void main() {
    early = total;
    beginInvocationInterlockARB();
    total += 1.0;
    endInvocationInterlockARB();
}
