/* What programs that are already built rely on. Entries here may be added, never changed. */
#include "tests/lib/lib.h"

#include <string.h>

START_TEST(only_the_public_functions_are_exported)
{
    TestRun run = test_run_ok(TEST_ARGS("nm", "--dynamic", "--defined-only", "--just-symbols",
                                        test_built("libspvcache.so")));
    ck_assert_str_eq(run.out.data, "spvcache_close\nspvcache_get\nspvcache_get_many\n"
                                   "spvcache_open\nspvcache_release\nspvcache_version\n");
    ck_assert_str_eq(spvcache_version(), SPVCACHE_VERSION);
}

START_TEST(only_libc_is_needed)
{
    char *rest = test_run_ok(TEST_ARGS("readelf", "-d", test_built("libspvcache.so"))).out.data;
    ck_assert_contains(rest, "[libspvcache.so.0]");
    for (const char *line = NULL; (line = strsep(&rest, "\n"));)
        if (test_contains(line, "(NEEDED)") && !test_contains(line, "san.so"))
            ck_assert_contains(line, "[libc.so");
}

START_TEST(members_stay_where_they_are)
{
    const size_t word = sizeof(void *);
    ck_assert_uint_eq(offsetof(SpvcacheConfig, timeout_ms), 3 * word);
    ck_assert_uint_eq(offsetof(SpvcacheRequest, ticket), 5 * word);
    ck_assert_uint_eq(offsetof(SpvcacheRequest, flags), 5 * word + 16);
    ck_assert_uint_eq(offsetof(SpvcacheRequest, specialization), 5 * word + 24);
    ck_assert_uint_eq(offsetof(SpvcacheRequest, stage), 7 * word + 24);
    ck_assert_uint_eq(offsetof(SpvcacheResult, status), 4 * word + 24);
    ck_assert_uint_eq(offsetof(SpvcacheResult, reason), 5 * word + 32);
    ck_assert_uint_eq(offsetof(SpvcacheResult, reason_code), 5 * word + 288);
}

TCase *interface_case(void)
{
    TCase *tests = test_case("interface");
    tcase_add_test(tests, only_the_public_functions_are_exported);
    tcase_add_test(tests, only_libc_is_needed);
    tcase_add_test(tests, members_stay_where_they_are);
    return tests;
}
