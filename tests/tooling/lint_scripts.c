/* The checks that keep the tree and the manual in step must notice each fault. */
#include "tests/tooling/cases.h"

typedef struct Violation {
    const char *check;
    const char *change;
    const char *complaint;
} Violation;

static const Violation violations[] = {
    {"includes", "echo '#include \"passes/pass.h\"' >ir/x.c",
     "ir/x.c:1: ir/ may not include passes"},
    {"includes", "echo '#include \"../passes/pass.h\"' >ir/x.c", "may not include ../passes"},
    {"includes", "echo '#include <lmdb.h>' >passes/x.h", "passes/ may not include LMDB"},
    {"includes", "mkdir new; echo '#include <stdio.h>' >new/x.c", "new/x.c:1: its folder is not"},
    {"includes",
     "echo '#include \"ir/y.h\"' >ir/x.c; echo '#include \"ir/x.h\"' >ir/y.c; touch ir/x.h ir/y.h",
     "ir/y.c:1 includes ir/x.h"},
    {"includes",
     "mkdir ir/a ir/b; touch ir/a/w.h ir/b/x.h; echo '#include \"ir/b/x.h\"' >ir/a/y.c; "
     "echo '#include \"ir/a/w.h\"' >ir/b/z.c",
     "ir/b/z.c:1 includes ir/a/w.h"},
    {"includes", "mkdir -p tests/a; echo '#include \"tests/b/b.h\"' >tests/a/a.c",
     "tests/b/b.h belongs to another suite"},
    {"links", "echo '[x](docs/gone.md)' >>README.md", "there is no docs/gone.md"},
    {"links", "echo '[x](docs/cache.md#gone)' >>README.md", "cache.md has no heading #gone"},
    {"links", "touch docs/new.md", "does not list new.md"},
};

START_TEST(a_violation_is_named)
{
    const Violation *violation = &violations[_i];
    const char *copy = test_temp_dir();
    const char *script = test_format("scripts/check_%s.py", violation->check);
    test_run_ok(TEST_ARGS("cp", "-r", "README.md", "docs", "ir", "passes", copy));
    ck_assert(!test_contains(test_run(TEST_ARGS("python3", script, copy)).err.data,
                             violation->complaint));
    test_script_ok(test_format("cd \"$1\"; %s", violation->change), TEST_ARGS(copy));
    TestRun run = test_run(TEST_ARGS("python3", script, copy));
    ck_assert_int_eq(run.status, 1);
    ck_assert_contains(run.err.data, violation->complaint);
}
END_TEST

TCase *lint_scripts_case(void)
{
    TCase *tests = test_case("lint_scripts");
    tcase_add_loop_test(tests, a_violation_is_named, 0, TEST_COUNT(violations));
    return tests;
}
