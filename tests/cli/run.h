/* What the tests of spvcache run share. */
#ifndef SPVCACHE_TESTS_CLI_RUN_H
#define SPVCACHE_TESTS_CLI_RUN_H

#include "tests/cli/cli.h"

/* The command when it becomes the program, and when it stays as its parent. */
enum { RUN_MODES = 2 };
#define run_mode(index) ((index) == 0 ? "spvcache run" : "spvcache run --report")

#define assert_prints(script, expected) ck_assert_str_eq(shell(0, script).out.data, expected)

/* Starts a script. It defines `await CONDITION`, which fails after two minutes. */
#define AWAIT "await() { for _ in {1..12000}; do eval \"$1\" && return; sleep 0.01; done; false; };"

/* One that exits after an idle minute, which the test can skip. It has answered by the return. */
pid_t start_skipping_daemon(void);

/* Writes the tally of a game with that many pipelines: 2 compiled, 1 linked, and the rest had. */
void write_counts(const char *path, unsigned pipelines);

/* In a launched script: counts what that file has, as the layer would. */
#define COUNT(path) "cat " path " 1<>$SPVCACHE_TALLY"

#endif
