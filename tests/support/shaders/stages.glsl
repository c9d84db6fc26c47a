// Compiled for each stage, with a function to inline and a branch for the constant to remove.
#version 460

#ifdef PLAIN
const uint factor = 3;
#else
layout(constant_id = 7) const uint factor = 3;
#endif

#ifdef SIZED
layout(local_size_x_id = 7) in;
#endif

layout(binding = 0) buffer Data {
    uint values[4];
};

uint scaled(uint value)
{
    uint result = value * factor;
    if (factor % 2 == 0)
        result += 1000;
    return result;
}

void main()
{
    for (uint i = 0; i < 4; i++)
        values[i] = scaled(i + 1);
}
