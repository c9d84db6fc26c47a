/* Runs one finder, or the whole engine, on a module. Whatever is made must pass the validator. */
#ifndef SPVCACHE_TESTS_REDUCE_HARNESS_H
#define SPVCACHE_TESTS_REDUCE_HARNESS_H

#include "tests/support/spirv_tools.h"
#include "tools/reduce/engine/editor.h"
#include "tools/reduce/engine/engine.h"

#define ALL_OPPORTUNITIES SIZE_MAX

/* harness.c */

void assert_valid(TestBytes code);

/* Numeric ids are kept. `environment` is a name such as "spv1.6". The module must be valid. */
TestBytes assemble_valid(const char *text, const char *environment);

/*
 * A word for each opportunity, such as "12 OpStore 20/2": the subject's id in the text, or else its
 * opcode, and after a slash the detail unless that is zero.
 */
const char *opportunities_of(TestBytes code, const char *finder);

/* Applies a run of them as one chunk. The result's `data` is NULL if they were all invalidated. */
TestBytes apply_opportunities(TestBytes code, const char *finder, size_t first, size_t count);

/* The disassembly, with numeric ids. */
const char *text_of(TestBytes code);

TCase *simple_branch_case(void);
TCase *control_flow_case(void);
TCase *values_case(void);
TCase *engine_case(void);
TCase *globals_case(void);
TCase *validity_case(void);

#endif
