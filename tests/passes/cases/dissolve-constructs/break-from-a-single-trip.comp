// A loop that never repeats becomes a switch for its breaks, and then an `if` if there is but one.
// @passes default
// @removes OpLoopMerge
// @count 1 OpSwitch
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
#define CELL data[gl_GlobalInvocationID.x]
void main() {
    uint k = CELL.x;
    do { if (k > 5) { CELL.w = k--; break; } k += 2; } while (false);
    do { if (k == 5) break; k *= 3; if (k > 18) break; k++; } while (false);
    CELL.z = k;
}
