/*
 * A function body in shorthand, so that a whole graph fits a line or two:
 *
 *   10: sel 30, if 20 30; 20: br 30; 30: phi 31 101 10 102 20, put 31, ret
 *
 * Numbers are ids, but for the values of cases. 100 is a null integer, 101 and 102 are one and two,
 * and 103 is undefined. sketch.c lists the words.
 */
#ifndef SPVCACHE_TESTS_REDUCE_SKETCH_H
#define SPVCACHE_TESTS_REDUCE_SKETCH_H

#include "tests/reduce/harness.h"

/* A sketch leaves out the fields that it does not need. */
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

typedef enum Dialect { SPIRV_1_3, SPIRV_1_6, RECONVERGING } Dialect;

/* What a finder lists in a body, and what a chunk of that makes of it. */
typedef struct Sketch {
    const char *name;
    const char *before;
    const char *opportunities; /* as opportunities_of gives them; NULL for any */
    size_t first;
    size_t count;      /* 0 if nothing is to be applied */
    const char *after; /* with the blocks in structured order */
    Dialect dialect;
} Sketch;

void sketch_check(const char *finder, const Sketch *sketch);

/* Defines a loop test over an array of sketches, and adds it to a test case. */
#define SKETCH_TEST(finder, sketches)                                                              \
    START_TEST(sketches##_test)                                                                    \
    {                                                                                              \
        sketch_check(finder, &(sketches)[_i]);                                                     \
    }                                                                                              \
    END_TEST
#define ADD_SKETCHES(tcase, sketches)                                                              \
    tcase_add_loop_test(tcase, sketches##_test, 0, TEST_COUNT(sketches))

#endif
