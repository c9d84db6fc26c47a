/* What programs that are already built rely on. Entries here may be added, never changed. */
#include "clients/embed/float_mode.h"
#include "tests/embed/embed.h"

#ifdef FLOAT_MODE_BY_LIBM
#define LIBRARIES "libm.so.6\nlibc.so.6\n"
#else
#define LIBRARIES "libc.so.6\n"
#endif

static const char *inspect(const char *script)
{
    return test_script_ok(test_format("cd \"$1\"; %s", script), TEST_ARGS(test_built(".")))
        .out.data;
}

START_TEST(both_libraries_show_only_the_public_functions)
{
    const char *names = "spvcache_opt_close\nspvcache_opt_discard\nspvcache_opt_fingerprint\n"
                        "spvcache_opt_link\n"
                        "spvcache_opt_open\nspvcache_opt_prepare\nspvcache_opt_release\n"
                        "spvcache_opt_run\nspvcache_opt_specialize\nspvcache_opt_validate\n"
                        "spvcache_opt_version\n";
    ck_assert_str_eq(inspect("nm --dynamic --defined-only --just-symbols libspvcache-opt.so"),
                     names);
    ck_assert_str_eq(inspect("nm --extern-only --defined-only --just-symbols libspvcache-opt.a"),
                     names);
    ck_assert_str_eq(spvcache_opt_version(), SPVCACHE_VERSION);
    ck_assert_uint_ne(spvcache_opt_fingerprint(), 0);
}

START_TEST(it_needs_libc_alone)
{
    ck_assert_str_eq(inspect("readelf -d libspvcache-opt.so | grep -v san.so | "
                             "sed -nE 's/.*\\((NEEDED|SONAME)\\).*\\[(.*)]/\\2/p'"),
                     LIBRARIES "libspvcache-opt.so.0\n");
}

START_TEST(members_keep_their_places)
{
    const size_t word = sizeof(void *);
    ck_assert_uint_eq(offsetof(SpvcacheOptRequest, specialization), 5 * word);
    ck_assert_uint_eq(offsetof(SpvcacheOptRequest, flags), 7 * word + 4);
    ck_assert_uint_eq(offsetof(SpvcacheOptRequest, user_data), 11 * word + 8);
    ck_assert_uint_eq(offsetof(SpvcacheOptResult, status), 4 * word);
    ck_assert_uint_eq(offsetof(SpvcacheOptResult, reason), 4 * word + 8);
}

START_TEST(the_manuals_example_works)
{
    const char *path = test_built("tests/sample.spv");
    TestBytes module = test_read_file(path);
    const char *program = test_built(_i ? "tests/embed-static" : "tests/embed-shared");
    TestRun run = test_run_with_input(TEST_ARGS(program), module.data, module.size);
    ck_assert_str_eq(run.err.data, "");
    ck_assert_int_eq(run.status, 0);
    ck_assert(test_bytes_equal(run.out, command_output(path, "")));
}

TCase *linking_case(void)
{
    TCase *tests = test_case("linking");
    tcase_add_test(tests, both_libraries_show_only_the_public_functions);
    tcase_add_test(tests, it_needs_libc_alone);
    tcase_add_test(tests, members_keep_their_places);
    tcase_add_loop_test(tests, the_manuals_example_works, 0, 2);
    return tests;
}
