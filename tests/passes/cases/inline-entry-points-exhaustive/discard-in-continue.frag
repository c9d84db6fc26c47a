// A continue construct cannot hold a kill, however many calls deep. The loop's body can.
// @count 1 OpFunctionCall
// @count 2 OpKill
#version 450
layout(location = 0) out vec4 color;
int checked(int k) { if (k == int(gl_FragCoord.x)) discard; return k; }
int next(int k) { if (k > 2) return k + 2; return checked(k) + 1; }
void main() {
    int sum = 0;
    for (int k = 0; k < 6; k = next(k)) sum += checked(k + 5);
    color = vec4(sum);
}
