#version 450
#extension GL_EXT_buffer_reference : require
// A type that is declared ahead is used by one that comes before it.
// @env vulkan1.2
// @removes %unused
// @keeps OpTypeForwardPointer
layout(buffer_reference) buffer Node;
layout(buffer_reference) buffer Node { Node next; uint value; };
layout(binding = 0) buffer Out { uint result; };
layout(binding = 2) buffer List { Node head; };
layout(binding = 1) buffer Unused { Node other; } unused;
void main() { result = head.next.value + 1; }
