#version 450
// Copies, calls and constants of a struct shrink with it.
// @removes "unused"
// @count 1 %S = OpTypeStruct %uint %uint
struct S { uint first; vec3 unused; uint last; };
layout(binding = 0) buffer Data { uint values[]; };
const S fallback = S(1, vec3(2), 3);
S pick(S s) { return s.last > 9 ? s : fallback; }
void main()
{
    S s = S(values[0], vec3(values[1]), values[2]);
    values[3] = pick(s).last + s.first;
}
