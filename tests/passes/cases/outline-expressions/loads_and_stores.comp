#version 450
// A call runs where the result was, so a load from before a store stays out of the function.
// @passes ssa-rewrite,eliminate-dead-code-aggressive,outline-expressions
// @count 4 OpFunctionCall %float %[0-9]+ %[0-9]+
// @check $old = OpLoad
// @check OpStore
// @check OpFunctionCall %float $step $old
// @count 6 NoContraction
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data { float x, y, results[4]; };
#define STEP(n) { float old = x; x = y; precise float r = (old * old + y) * (old - 3.0) + y * 7.0; results[n] = r; }

void main()
{
    STEP(0) STEP(1) STEP(2) STEP(3)
}
