/*
 * The application of most tests is a shell script. In it, `load NAME...` sends shaders through the
 * layer, `changed NAME` tells whether one was optimized, and `$round` counts from 1.
 */
#ifndef SPVCACHE_TESTS_BISECT_RUN_FIXTURE_H
#define SPVCACHE_TESTS_BISECT_RUN_FIXTURE_H

#include "tests/support/support.h"

#define LOAD_ALL "load vert frag comp rgen rmiss plain; "

/* Each test starts in an empty folder, and must leave no temporary file. */
TCase *search_case(const char *name);

/* The command line. `option` may be NULL. */
const char *const *search_command(const char *option, const char *script);
TestRun search(const char *option, const char *script, const char *answers);

const char *shader_path(const char *name);

/* The hash of the original in the current folder that equals the file, or NULL. */
const char *saved_hash(const char *path);

/* Asserts that the run blamed exactly these shaders. */
void assert_guilty(TestRun run, const char *const *names);

TCase *status_case(void);
TCase *asking_case(void);
TCase *real_case(void);

#endif
