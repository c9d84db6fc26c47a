/* One file under CASES_FOLDER: its settings, its expectations and its module. */
#ifndef SPVCACHE_TESTS_SUPPORT_PASS_CASE_CASE_H
#define SPVCACHE_TESTS_SUPPORT_PASS_CASE_CASE_H

#include "tests/support/pass_case/lines.h"

#define CASES_FOLDER "tests/passes/cases"

typedef struct Case {
    const char *path;
    Lines keys;   /* "count", from "; @count 1 OpPhi" */
    Lines values; /* "1 OpPhi" */
} Case;

/* Fails on a directive that it does not know, and on a case that expects nothing. */
Case case_read(const char *path);

/* The values of every directive with that key, and of the first one or else `otherwise`. */
Lines case_values(const Case *test, const char *key);
const char *case_value(const Case *test, const char *key, const char *otherwise);
bool case_has(const Case *test, const char *key);

const char *case_environment(const Case *test);
TestBytes case_build(const Case *test);

/* A module's instructions, as expectations see them. */
Lines case_listing(const Case *test, TestBytes module);

#endif
