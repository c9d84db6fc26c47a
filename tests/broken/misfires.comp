#version 450
// The broken if-conversion swaps the arms of the `if` in limit(); the rest is there to be reduced.
layout(local_size_x = 16) in;
layout(std430, binding = 0) buffer Data { uint values[]; };

uint mix_bits(uint value)
{
    for (uint round = 0u; round < 3u; round++)
        value = (value ^ (value >> 7)) * 31u + round;
    return value;
}

uint limit(uint value)
{
    uint result = value + 1u;
    if (value > 100u)
        result = value - 100u;
    return result;
}

void main()
{
    uint index = gl_GlobalInvocationID.x;
    values[index] = limit(mix_bits(values[index]) & 255u);
}
