// For truth.py. Each part has a pass remove or change something that a variable would go on showing.
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(constant_id = 0) const int choice = 1;
layout(location = 0) flat in ivec4 given;
layout(location = 0) out ivec4 color;
layout(binding = 0) buffer Sink { int sink; };
struct Triple { int unused; int a; int b; };
int last;

void returnsEarly(int n) {
    if (n > 1) {
        if (given.y > 0)
            return;
        sink = 1;
    }
    last = 9;
}

int twice(int n) {
    int doubled = n + n;
    sink = doubled;
    return doubled;
}

void deadBranches() {
    int removed = 1;
    if (given.x > 1)
        removed = 2;
    sink = 2;

    int converted = 1;
    int live = given.z;
    if (given.x > 1) {
        converted = 2;
        live += 3;
    }
    sink = live;

    int bypassed = 1;
    if (given.x > 1)
        bypassed = 2;
    else
        sink = 3;
    sink = 4;

    int beforeBreak = 1;
    for (int i = 0; i < given.y; i++) {
        sink = i;
        if (given.x > 1) {
            beforeBreak = 2;
            break;
        }
    }
    sink = 5;
}

void unrolled() {
    int i = 0;
    int sum = 0;
    [[unroll]] for (; i < 3; i++) {
        sum += given[i];
        sink = sum;
        if (given[i] > 2)
            break;
    }
    int reached = i;
    sink = sum;
}

void unusedLanes() {
    ivec4 built = ivec4(given.x + 1, given.y + 2, given.z + 3, given.w + 4);
    built.w = given.x * 5;
    ivec4 mixed = ivec4(built.zy, given.xw) * given;
    sink = mixed.x;
    sink = mixed.y;
}

void lateStores() {
    int table[4] = int[4](1, 2, 3, 4);
    table[given.x & 3] = 5;
    table[1] = 6;
    sink = 6;
    table[1] = 7;
    sink = table[given.y & 3];

    int filled[2] = int[2](given.x, 0);
    sink = filled[given.z & 1];
    filled[0] = 8;
    sink = 7;
    filled[1] = 9;
    sink = filled[given.y & 1];

    color = given;
    sink = 8;
    color.x = 11;
    sink = 9;
    color.y = 12;
    color.z = 13;
    color.w = 14;
    sink = 10;
}

void main() {
    last = 0;
    returnsEarly(given.x);
    Triple triple = Triple(given.w, twice(given.x),
                           twice(choice));
    sink = triple.a + triple.b;
    deadBranches();
    unrolled();
    unusedLanes();
    lateStores();
}
