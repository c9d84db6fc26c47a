/* What the tests of ir/ share. */
#ifndef SPVCACHE_TESTS_IR_FIXTURE_H
#define SPVCACHE_TESTS_IR_FIXTURE_H

#include "ir/write.h"
#include "passes/optimize.h"
#include "tests/support/support.h"

extern Failure fixture_failure;
extern Arena fixture_arena;
extern Arena fixture_temp;

/* Opens each test that calls into ir/ itself, since a failure needs a live frame to jump to. */
#define FAIL_ON_RAISE()                                                                            \
    if (setjmp(fixture_failure.jump))                                                              \
    ck_abort_msg("raised: %s", fixture_failure.message)

/*
 * Assembles a compute shader around annotations and globals, and the rest of main's first block
 * and its other blocks. It has %main, %void, %fn, %bool, %uint, %true, %one and %entry.
 * Numeric ids are kept.
 */
TestBytes fixture_shader(const char *annotations, const char *globals, const char *body);

/* Valid modules that between them have every oddity of encoding. */
enum { SAMPLE_ODD, SAMPLE_PLAIN, SAMPLE_LINES, SAMPLE_NON_SEMANTIC, SAMPLE_COUNT };
TestBytes fixture_sample(int which);

Module *fixture_read(TestBytes code);
Module *fixture_prepare(TestBytes code); /* read, indexed and interned, as a pass gets it */
TestBytes fixture_write(Module *m, WriteMode mode);
Id fixture_id(const Module *m, uint32_t source_id);

/* The result lasts until the next call. */
OptimizeResult fixture_optimize(TestBytes code, const char *passes);
TestBytes fixture_assert_optimized(TestBytes code);
void fixture_assert_invalid(TestBytes code, const char *cause, size_t word);

TestBytes fixture_duplicate(TestBytes code);
uint32_t *fixture_words(TestBytes code);
size_t fixture_last(TestBytes code, SpvOp op); /* the word at which the last `op` starts */
uint32_t fixture_random(uint64_t *state, uint32_t limit);

TCase *lossless_case(void);
TCase *bad_input_case(void);
TCase *non_semantic_case(void);
TCase *raw_case(void);
TCase *limits_case(void);
TCase *calls_case(void);
TCase *mutations_case(void);
TCase *control_flow_case(void);
TCase *globals_case(void);
TCase *copy_case(void);
TCase *checker_case(void);

#endif
