/*
 * Each test has an empty driver's cache in ./cache. Its scripts have the commands of commands.sh.
 */
#ifndef SPVCACHE_TESTS_PRECOMPILE_FIXTURE_H
#define SPVCACHE_TESTS_PRECOMPILE_FIXTURE_H

#include "tests/support/shell/shell.h"

TCase *precompile_case(const char *name);

/* Asserts the script's status, and gives its standard output. */
#define output_of(status, script) output_at(__LINE__, status, script)
const char *output_at(int line, int status, const char *script);

#define assert_number(json, key, expected)                                                         \
    ck_assert_msg(number_in_json(json, key) == (expected), "%s is not %ld in %.2000s", key,        \
                  (long)(expected), json)
#define assert_state(json, state) ck_assert_contains(json, "\"state\": \"" state "\"")

TCase *launches_case(void);
TCase *changes_case(void);
TCase *faults_case(void);
TCase *pauses_case(void);

#endif
