#version 450
// Only -0.0 keeps a vector of its own.
// @passes shorten-constants,eliminate-dead-const
// @removes OpConstant %int
// @count 1 OpConstantNull
// @count 1 OpConstantComposite %v4float
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data { uint words[3]; vec4 plus, minus; };

void main()
{
    words[1] = words[2] + 2u;
    plus = vec4(0.0);
    minus = vec4(0.0, -0.0, 0.0, 0.0);
}
