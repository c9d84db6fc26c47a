// Games ship this mistake, and drivers hide it by reading zero. The result is not always 1.
// @passes default
// @check $unset = OpUndef %float
// @check OpPhi %float $unset [^ ]+ %float_1
// @norun the result is undefined
#version 450
layout(binding = 0) buffer Data { float v[]; };
void main() {
    float y;
    if (v[0] > 5.0) y = 1.0;
    v[1] = y;
}
