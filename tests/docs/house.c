/* The checks that keep the tree and the manual in step must bite. */
#include "tests/docs/docs.h"

typedef struct Breach {
    const char *check;
    const char *change;
    const char *complaint;
} Breach;

static const Breach breaches[] = {
    {"includes", "echo '#include \"passes/pass.h\"' >ir/x.c",
     "ir/x.c:1: ir/ may not include passes"},
    {"includes", "echo '#include \"../passes/pass.h\"' >ir/x.c", "may not include ../passes"},
    {"includes", "echo '#include <lmdb.h>' >passes/x.h", "passes/ may not include LMDB"},
    {"includes", "mkdir new; touch new/x.c", "new/x.c: its folder is not in the table"},
    {"links", "echo '[x](docs/gone.md)' >>README.md", "there is no docs/gone.md"},
    {"links", "echo '[x](docs/cache.md#gone)' >>README.md", "cache.md has no heading #gone"},
    {"links", "touch docs/new.md", "does not list new.md"},
};

START_TEST(a_breach_is_named)
{
    const Breach *breach = &breaches[_i];
    const char *copy = test_temp_dir();
    const char *script = test_format("scripts/check_%s.py", breach->check);
    test_run_ok(TEST_ARGS("cp", "-r", "README.md", "docs", "ir", "passes", copy));
    ck_assert(
        !test_contains(test_run(TEST_ARGS("python3", script, copy)).err.data, breach->complaint));
    test_run_ok(TEST_ARGS("env", "-C", copy, "sh", "-ec", breach->change));
    TestRun run = test_run(TEST_ARGS("python3", script, copy));
    ck_assert_int_eq(run.status, 1);
    ck_assert_contains(run.err.data, breach->complaint);
}
END_TEST

TCase *house_case(void)
{
    TCase *tests = test_case("house");
    tcase_add_loop_test(tests, a_breach_is_named, 0, TEST_COUNT(breaches));
    return tests;
}
