/* conditional-branch-to-simple-conditional-branch. In 10/2 the false edge of block 10 moves, and in
 * 10/1 its true edge. */
#include "tests/reduce/sketch.h"

#define DIAMOND "10: sel 40, if 20 30; 20: br 40; 30: br 40; 40: phi 41 101 20 102 30, put 41, ret"
#define TRUE_ARM_ALONE "10: br 20; 20: br 40; 40: phi 41 101 20, put 41, ret"
#define TRIANGLE "10: sel 30, if 20 30; 20: br 30; 30: phi 31 101 10 102 20, put 31, ret"
#define TWO_IFS "10: sel 30, if 20 30; 20: br 30; 30: sel 50, if 40 50; 40: br 50; 50: ret"
#define ONE_BLOCK_LOOP "10: br 20; 20: loop 30 20, if 20 30; 30: ret"
#define EARLY_EXIT "10: sel 50, if 20 40; 20: if 50 30; 30: br 50; 40: br 50; 50: ret"

static const Sketch equal_targets[] = {
    {"false edges come before true ones", TWO_IFS, "10/2 30/2 10/1 30/1", 0, 2,
     "10: sel 30, if 20 20; 20: br 30; 30: sel 50, if 40 40; 40: br 50; 50: ret"},
    {"true edges", TWO_IFS, NULL, 2, 2,
     "10: sel 30, if 30 30; 30: sel 50, if 50 50; 50: ret; 20: br 30; 40: br 50"},
    {"the second of a pair is invalidated by the first", TWO_IFS, NULL, 1, 3,
     "10: sel 30, if 30 30; 30: sel 50, if 40 40; 40: br 50; 50: ret; 20: br 30"},
    {"equal targets are skipped",
     "10: sel 30, if 20 20; 20: br 30; 30: sel 50, if 40 50; 40: br 50; 50: ret", "30/2 30/1"},
    {"a switch is no conditional branch", "10: sel 30, switch 30 1 20; 20: br 30; 30: ret", ""},

    {"a back edge on true stays", "10: br 20; 20: loop 40 30, br 30; 30: if 20 40; 40: ret", "30/2",
     0, 1, "10: br 20; 20: loop 40 30, br 30; 30: if 20 20; 40: ret"},
    {"a back edge on false stays", "10: br 20; 20: loop 40 30, br 30; 30: if 40 20; 40: ret",
     "30/1", 0, 1, "10: br 20; 20: loop 40 30, br 30; 30: if 20 20; 40: ret"},
    {"a header is inside its own loop", ONE_BLOCK_LOOP, "20/2", 0, 1,
     "10: br 20; 20: loop 30 20, if 20 20; 30: ret"},
    {"back edges of nested loops stay",
     "10: br 20; 20: loop 70 60, br 30; 30: loop 50 40, br 40; 40: if 30 50; 50: br 60;"
     "60: if 70 20; 70: ret",
     "40/2 60/1", 0, 2,
     "10: br 20; 20: loop 70 60, br 30; 30: loop 50 40, br 40; 40: if 30 30; 50: br 60;"
     "60: if 20 20; 70: ret"},
    {"an edge into a nested loop is no back edge",
     "10: br 20; 20: loop 60 50, if 30 60; 30: loop 40 30, if 30 40; 40: br 50; 50: br 20; 60: ret",
     "20/2 30/2 20/1"},
    {"a block outside any loop does not continue one",
     "10: br 20; 20: loop 50 40, if 30 50; 30: br 40; 40: br 20; 50: ret", "20/2 20/1", 1, 1,
     "10: br 20; 20: loop 50 40, if 50 50; 40: br 20; 50: ret; 30: dead"},
    {"a loop that nothing leads to is opened",
     "10: sel 40, if 20 40; 20: loop 30 20, if 20 30; 30: br 40; 40: ret", "10/2 20/2 10/1", 2, 1,
     "10: sel 40, if 40 40; 40: ret; 20: dead; 30: br 40"},

    {"a phi loses the edge", TRIANGLE, "10/2 10/1", 0, 1,
     "10: sel 30, if 20 20; 20: br 30; 30: phi 31 102 20, put 31, ret"},
    {"a phi keeps the block that is no longer reached", DIAMOND, "10/2 10/1", 0, 1,
     "10: sel 40, if 20 20; 20: br 40; 40: phi 41 101 20 102 30, put 41, ret; 30: br 40"},
    {"a phi goes with its last edge",
     "10: sel 30, if 20 30; 20: phi 21 101 10, put 21, br 30; 30: ret", NULL, 1, 1,
     "10: sel 30, if 30 30; 30: ret; 20: put 100, br 30"},
    {"a value is not used above its block",
     "10: sel 30, if 20 40; 40: ret; 20: get 21, br 30; 30: put 21, ret", NULL, 1, 1,
     "10: sel 30, if 40 40; 40: ret; 30: put 100, ret; 20: get 21, br 30"},
    {"nested exits keep their merge", EARLY_EXIT, "10/2 20/2 10/1 20/1", 0, 1,
     "10: sel 50, if 20 20; 20: if 50 30; 30: br 50; 50: ret; 40: br 50"},
};
SKETCH_TEST("conditional-branch-to-simple-conditional-branch", equal_targets)

static const Sketch unconditional[] = {
    {"the merge is dropped", DIAMOND, "10/2 10/1", 0, 1, TRUE_ARM_ALONE},
    {"the second of a pair is invalidated", DIAMOND, NULL, 0, 2, TRUE_ARM_ALONE},
    {"a phi loses the edge", TRIANGLE, NULL, 0, 1,
     "10: br 20; 20: br 30; 30: phi 31 102 20, put 31, ret"},
    {"a loop keeps its merge and its back edge", ONE_BLOCK_LOOP, "20/2", 0, 1,
     "10: br 20; 20: loop 30 20, br 20; 30: dead"},
    {"a nested exit needs the merge", EARLY_EXIT, "20/2 10/1 20/1"},
    {"the other arm does not", EARLY_EXIT, NULL, 1, 1, "10: br 40; 40: br 50; 50: ret"},
    {"a nested if does not",
     "10: sel 50, if 20 50; 20: sel 40, if 30 40; 30: br 40; 40: br 50; 50: ret",
     "10/2 20/2 10/1 20/1", 0, 1, "10: br 20; 20: sel 40, if 30 40; 30: br 40; 40: br 50; 50: ret"},
    {"a break is taken or not",
     "10: br 20; 20: loop 60 50, br 30; 30: if 60 40; 40: br 50; 50: br 20; 60: ret", "30/2 30/1",
     0, 1, "10: br 20; 20: loop 60 50, br 30; 30: br 60; 50: br 20; 60: ret"},
};

START_TEST(equal_targets_are_avoided_where_forbidden)
{
    Sketch sketch = unconditional[_i / 2];
    sketch.dialect = _i % 2 ? RECONVERGING : SPIRV_1_6;
    sketch_check("conditional-branch-to-simple-conditional-branch", &sketch);
}
END_TEST

TCase *simple_branch_case(void)
{
    TCase *tcase = test_case("simple-branch");
    ADD_SKETCHES(tcase, equal_targets);
    tcase_add_loop_test(tcase, equal_targets_are_avoided_where_forbidden, 0,
                        2 * TEST_COUNT(unconditional));
    return tcase;
}
