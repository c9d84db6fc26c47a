// A loop that waits for shared memory to change is not dead.
// @norun it may wait for ever
// @always OpLoopMerge
#version 450
layout(local_size_x=64) in;
shared uint flag; shared uint v;
layout(binding=1) buffer B { uint o; };
void main() { if (gl_LocalInvocationIndex == 0u) { v = 7u; memoryBarrierShared(); flag = 1u; } while (flag == 0u) {} o = v; }
