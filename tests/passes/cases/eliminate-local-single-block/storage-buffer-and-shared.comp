// A store to shared memory always takes effect and is forwarded. One to a buffer may be dropped.
// @count 1 OpLoad %uint
// @check OpIAdd %uint %uint_5 [^ ]+
#version 450
layout(binding = 0) buffer Data { uint a, b; };
shared uint cell;
void main() {
    a = 7u;
    cell = 5u;
    b = cell + a;
}
