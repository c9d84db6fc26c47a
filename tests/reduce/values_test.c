/* The finders that remove instructions or change operands. */
#include "tests/reduce/sketch.h"

#define CHAIN "10: get 11, add 12 11 102, add 13 12 11, put 13, ret"

static const Sketch unused[] = {
    {"what is used stays", CHAIN, ""},
    {"a value goes with what only it used", "10: get 11, add 12 11 11, add 13 12 12, put 11, ret",
     "13", 0, 1, "10: get 11, put 11, ret"},
    {"a call may have an effect", "10: call 11, ret", ""},
};
SKETCH_TEST("remove-unused-instructions", unused)

static const Sketch stores[] = {
    {"a store goes with what fed it", "10: get 11, add 12 11 11, put 12, put 11, ret",
     "OpStore OpStore", 0, 1, "10: get 11, put 11, ret"},
    {"and with its variable", "10: local 11, store 11 112, ret", "OpStore", 0, 1, "10: ret"},
};
SKETCH_TEST("remove-stores", stores)

static const Sketch calls[] = {
    {"a result becomes zero", "10: call 11, call 12, put 11, ret", "11 12", 0, 1,
     "10: call 12, put 100, ret"},
};
SKETCH_TEST("remove-calls", calls)

static const Sketch functions[] = {
    {"the calls go too", "10: call 11, put 11, ret", "120", 0, 1, "10: put 100, ret"},
};
SKETCH_TEST("remove-functions", functions)

static const Sketch instructions[] = {
    {"users get a zero", CHAIN, "11 12 13 OpStore", 0, 1,
     "10: add 12 100 102, add 13 12 100, put 13, ret"},
    {"the users of a pointer go", "10: local 11, store 11 101, load 12 11, put 12, ret",
     "11 OpStore 12 OpStore", 0, 1, "10: put 100, ret"},
    {"control flow stays", "10: sel 20, if 20 20; 20: ret", ""},
};
SKETCH_TEST("remove-instructions", instructions)

/* 112 is what the other function returns. */
static const Sketch constants[] = {
    {"a computed value becomes one", CHAIN, "102 112 11 12 13", 3, 1,
     "10: get 11, add 13 101 11, put 13, ret"},
    {"a constant becomes zero", CHAIN, NULL, 0, 1,
     "10: get 11, add 12 11 100, add 13 12 11, put 13, ret"},
};
SKETCH_TEST("operand-to-constant", constants)

static const Sketch undefined[] = {
    {"each use changes", CHAIN, "102 112 11 12 13", 2, 1,
     "10: add 12 103 102, add 13 12 103, put 13, ret"},
    {"what is undefined stays", "10: put 103, ret", "112"},
};
SKETCH_TEST("operand-to-undef", undefined)

static const Sketch dominating[] = {
    {"a link is cut out", "10: get 11, add 12 11 112, put 12, ret", NULL, 0, 1,
     "10: get 11, put 11, ret"},
    {"a value of the other arm does not dominate",
     "10: sel 40, if 20 30; 20: get 21, put 21, br 40; 30: get 31, put 31, br 40; 40: ret", ""},
};
SKETCH_TEST("operand-to-dominating-id", dominating)

static const Sketch passes[] = {
    {"a call is inlined", "10: call 11, put 11, ret", NULL, 0, 1, "10: put 112, ret"},
};
SKETCH_TEST("optimizer-passes", passes)

TCase *values_case(void)
{
    TCase *tcase = test_case("values");
    ADD_SKETCHES(tcase, unused);
    ADD_SKETCHES(tcase, stores);
    ADD_SKETCHES(tcase, calls);
    ADD_SKETCHES(tcase, functions);
    ADD_SKETCHES(tcase, instructions);
    ADD_SKETCHES(tcase, constants);
    ADD_SKETCHES(tcase, undefined);
    ADD_SKETCHES(tcase, dominating);
    ADD_SKETCHES(tcase, passes);
    return tcase;
}
