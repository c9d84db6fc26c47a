#version 450
#extension GL_EXT_buffer_reference : require
// @env vulkan1.2
// @passes strip-debug,remove-duplicates
// @keeps OpTypeForwardPointer
// @norun the device is given no addresses
layout(local_size_x = 1) in;
layout(buffer_reference) buffer One;
layout(buffer_reference) buffer Other;
layout(buffer_reference) buffer One { uint value; };
layout(buffer_reference) buffer Other { uint value; };
layout(push_constant) uniform Roots { One one; Other other; };

void main()
{
    one.value = other.value;
}
