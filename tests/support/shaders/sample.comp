// Something for the clients' tests to send: local variables that the optimizer removes.
#version 450

layout(binding = 0) buffer Data { uint values[]; };

void main()
{
    uint index = gl_GlobalInvocationID.x;
    uint unused = index * 7u;
    uint sum = 0u;
    for (uint i = 0u; i < index; i++)
        sum += values[i];
    values[index] = sum;
}
