#version 450
// A storage buffer is read by others, and a logical copy needs both types to have one shape.
// @env vulkan1.2
// @keeps OpMemberName
// @keeps OpArrayLength|OpCopyLogical
struct S { uint a; uint b; };
layout(binding = 0) uniform Source { S source; };
layout(binding = 1) buffer Data { uint before; S copy; uint count; uint rest[]; };
void main()
{
    S s = source;
    copy = s;
    count = rest.length();
}
