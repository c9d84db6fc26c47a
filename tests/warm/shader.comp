// The function that nobody calls makes it worth optimizing. With VARIANTS it has a constant.
#version 450

#ifdef VARIANTS
layout(constant_id = 2) const uint natural = 2;
#else
const uint natural = 2;
#endif

layout(binding = 0) buffer Data { uint value; };

#define TIMES_4(statement) statement statement statement statement

void unused()
{
    TIMES_4(TIMES_4(TIMES_4(value = value * value + value; value ^= value >> 1;)))
    TIMES_4(TIMES_4(value = value * value + value; value ^= value >> 1;))
}

void main()
{
    value = natural;
}
