/* The other finders that edit control flow. */
#include "tests/reduce/sketch.h"

#define IF_ELSE                                                                                    \
    "10: sel 40, if 20 30; 20: get 21, br 40; 30: br 40; 40: phi 41 21 20 102 30, put 41, ret"
#define WHILE                                                                                      \
    "10: br 20; 20: phi 21 101 10 41 40, loop 50 40, if 30 50; 30: put 21, br 40;"                 \
    "40: add 41 21 101, br 20; 50: ret"
#define SWITCH "10: sel 50, switch 40 1 20 2 30; 20: put 101, br 30; 30: br 50; 40: br 50; 50: ret"

static const Sketch unconditional[] = {
    {"a selection header keeps its branch", "10: sel 20, if 20 20; 20: ret", ""},
    {"a loop header and a latch", "10: br 20; 20: loop 40 30, if 30 30; 30: if 20 20; 40: ret",
     "20 30", 0, 2, "10: br 20; 20: loop 40 30, br 30; 30: br 20; 40: ret"},
    {"two targets stay", WHILE, ""},
};
SKETCH_TEST("simple-conditional-branch-to-branch", unconditional)

static const Sketch one_arm[] = {
    {"the true arm", IF_ELSE, "10/2 10/1", 0, 2, "10: get 21, put 21, ret"},
    {"the false arm", IF_ELSE, NULL, 1, 1, "10: put 102, ret"},
    {"a loop in a continue construct loses its exit",
     "10: br 20; 20: loop 60 30, if 30 60; 30: br 40; 40: loop 50 40, if 40 50; 50: br 20; 60: ret",
     "20/2 40/2 20/1", 1, 1,
     "10: br 20; 20: loop 60 30, if 30 60; 30: br 40; 40: loop 50 40, br 40; 50: br 20; 60: ret"},
};
SKETCH_TEST("conditional-branch-to-one-arm", one_arm)

static const Sketch selections[] = {
    {"a real choice stays", IF_ELSE, ""},
    {"equal targets", "10: sel 30, if 20 20; 20: br 30; 30: ret", "10", 0, 1,
     "10: br 20; 20: br 30; 30: ret"},
    {"a switch with no case", "10: sel 30, switch 20; 20: br 30; 30: ret", "10", 0, 1,
     "10: br 20; 20: br 30; 30: ret"},
    {"a nested break needs its switch",
     "10: sel 50, switch 20; 20: sel 40, if 30 40; 30: br 50; 40: br 50; 50: ret", ""},
    {"a break from a loop needs no merge",
     "10: br 20; 20: loop 60 50, br 30; 30: sel 40, if 60 40; 40: br 50; 50: br 20; 60: ret", "30",
     0, 1, "10: br 20; 20: loop 60 50, br 30; 30: if 60 40; 40: br 50; 50: br 20; 60: ret"},
};
SKETCH_TEST("remove-selection", selections)

static const Sketch loops[] = {
    {"the body runs on into the continue target", WHILE, "20", 0, 1,
     "10: br 20; 20: phi 21 101 10, sel 50, if 30 50; 30: put 21, br 40; 40: add 41 21 101, br 50;"
     "50: ret"},
    {"a loop of one block", "10: br 20; 20: loop 30 20, if 20 30; 30: ret", "20", 0, 1,
     "10: br 20; 20: br 30; 30: ret", SPIRV_1_6},
    {"a nested break goes to the nearest merge, and its value no longer reaches",
     "10: br 20; 20: loop 80 70, br 30; 30: sel 60, if 40 50; 40: br 80; 50: get 51, br 60;"
     "60: put 51, br 70; 70: br 20; 80: ret",
     "20", 0, 1,
     "10: br 20; 20: sel 80, always 30 80; 30: sel 60, if 40 50; 40: br 60; 50: get 51, br 60;"
     "60: put 100, br 70; 70: br 80; 80: ret"},
    {"a conditional continue leaves, and the phi gains an edge",
     "10: br 20; 20: loop 60 50, if 30 60; 30: if 50 40; 40: br 60; 50: br 20;"
     "60: phi 61 101 20 102 40, ret",
     "20", 0, 1,
     "10: br 20; 20: sel 60, if 30 60; 30: if 60 40; 40: br 60; 60: phi 61 101 20 100 30 102 40,"
     "ret"},
    {"nested loops in one chunk",
     "10: br 20; 20: loop 70 60, if 30 70; 30: loop 50 40, if 40 50; 40: br 30; 50: br 60;"
     "60: if 20 70; 70: ret",
     "20 30", 0, 2,
     "10: br 20; 20: sel 70, if 30 70; 30: sel 50, if 40 50; 40: br 50; 50: br 60; 60: br 70;"
     "70: ret",
     SPIRV_1_6},
};
SKETCH_TEST("loop-to-selection", loops)

static const Sketch constructs[] = {
    {"an if", IF_ELSE, "10", 0, 1, "10: put 100, ret"},
    {"a loop", WHILE, "20", 0, 1, "10: ret"},
    {"a switch", SWITCH, "10", 0, 1, "10: ret"},
    {"only the inner one",
     "10: sel 50, if 20 50; 20: sel 40, if 30 40; 30: put 101, br 40; 40: put 102, br 50; 50: ret",
     "10 20", 1, 1, "10: sel 50, if 20 50; 20: put 102, br 50; 50: ret"},
};
SKETCH_TEST("construct-to-block", constructs)

static const Sketch stray_blocks[] = {
    {"an unreachable merge block stays", "10: sel 30, if 20 20; 20: ret; 30: dead", ""},
    {"a phi loses its parent", "10: br 20; 20: phi 21 101 10 102 30, ret; 30: br 20", "30", 0, 1,
     "10: br 20; 20: phi 21 101 10, ret"},
    {"a block takes along those that name it", "10: ret; 20: br 30; 30: br 40; 40: ret", "20 30 40",
     1, 1, "10: ret; 40: ret"},
    {"a loop that nothing leads to is opened",
     "10: ret; 20: br 30; 30: loop 60 50, br 50; 40: br 50; 50: if 30 60; 60: ret", NULL, 0, 1,
     "10: ret; 30: br 50; 40: br 50; 50: dead; 60: ret"},
    {"its values become zero", "10: ret; 20: get 21, br 30; 30: put 21, ret", NULL, 0, 1,
     "10: ret; 30: put 100, ret"},
};
SKETCH_TEST("remove-blocks", stray_blocks)

static const Sketch joins[] = {
    {"a chain", "10: br 20; 20: phi 21 101 10, br 30; 30: put 21, ret", "20 30", 0, 2,
     "10: put 101, ret"},
    {"only its end", "10: br 20; 20: put 101, br 30; 30: put 102, ret", NULL, 1, 1,
     "10: br 20; 20: put 101, put 102, ret"},
    {"arms and merge blocks stay", IF_ELSE, ""},
    {"a loop header keeps its merge",
     "10: br 20; 20: loop 50 40, br 30; 30: put 101, if 50 40; 40: br 20; 50: ret", "30", 0, 1,
     "10: br 20; 20: put 101, loop 50 40, if 50 40; 40: br 20; 50: ret"},
};
SKETCH_TEST("merge-blocks", joins)

static const Sketch cases[] = {
    {"a case that another falls into", SWITCH, "OpSwitch/3 OpSwitch/2 OpSwitch/1", 0, 1,
     "10: sel 50, switch 40 1 20; 40: br 50; 20: put 101, br 30; 30: br 50; 50: ret"},
    {"the first case", SWITCH, NULL, 1, 1,
     "10: sel 50, switch 40 2 30; 40: br 50; 30: br 50; 50: ret"},
    {"the default", SWITCH, NULL, 2, 1,
     "10: sel 50, switch 20 2 30; 20: put 101, br 30; 30: br 50; 50: ret"},
    {"the default stays when no case is left", SWITCH, NULL, 0, 3,
     "10: sel 50, switch 40; 40: br 50; 50: ret"},
    {"a conditional fallthrough needs its case",
     "10: sel 50, switch 50 1 20 2 40; 20: if 40 30; 30: br 50; 40: br 50; 50: ret",
     "OpSwitch/2 OpSwitch/1"},
};
SKETCH_TEST("remove-switch-cases", cases)

TCase *control_flow_case(void)
{
    TCase *tcase = test_case("control-flow");
    ADD_SKETCHES(tcase, unconditional);
    ADD_SKETCHES(tcase, one_arm);
    ADD_SKETCHES(tcase, selections);
    ADD_SKETCHES(tcase, loops);
    ADD_SKETCHES(tcase, constructs);
    ADD_SKETCHES(tcase, stray_blocks);
    ADD_SKETCHES(tcase, joins);
    ADD_SKETCHES(tcase, cases);
    return tcase;
}
