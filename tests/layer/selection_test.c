/* SPVCACHE_ONLY: the shaders that are not listed reach the driver as they are. */
#include "tests/layer/fixture.h"

#include <ctype.h>
#include <sys/stat.h>

static void launch_with_list(const char *text)
{
    const char *list = test_temp_path("only");
    test_write_text(list, text);
    setenv("SPVCACHE_ONLY", list, 1);
    launch(NULL);
}

static const char *hash_of(const char *shader)
{
    char *hash = test_format("%s", shader_name(shader));
    for (char *digit = hash; *digit != '\0'; digit++)
        *digit = (char)toupper(*digit);
    return hash;
}

START_TEST(only_listed_shaders_are_optimized_on_every_route)
{
    launch_with_list(test_format("\xef\xbb\xbf%s.spv\r\n%s0\n* no\n# some\r \t%s", hash_of("frag"),
                                 hash_of("vert"), hash_of("rgen")));
    FOR_ROUTES (route, PIPELINE_ROUTES) {
        Call *call = call_new(&app, route, NULL, VALUE);
        Outcome outcome = call_make(&app, call);
        ck_assert_int_eq(outcome.result, VK_SUCCESS);
        for (uint32_t i = 0; i < call->stage_count; i++) {
            bool listed = test_contains("frag rgen", call->sources[i].shader);
            assert_stage(call, &outcome, i, listed ? VARIANT : ORIGINAL);
        }
        call_free(call);
    }
}
END_TEST

START_TEST(an_empty_or_unreadable_list_selects_nothing_and_still_counts)
{
    const char *list = test_temp_path("only");
    if (_i == 1)
        test_write_text(list, "");
    if (_i == 2)
        ck_assert_int_eq(mkfifo(list, 0600), 0);
    setenv("SPVCACHE_ONLY", list, 1);
    launch(NULL);
    assert_route(GRAPHICS, ORIGINAL);
    ck_assert_uint_eq(counted(TALLY_SHADERS), MAX_STAGES);
    ck_assert_uint_eq(server_stat("misses") + server_stat("hits"), 0);
}
END_TEST

/* Otherwise a search for a fault would end with the first round that compiles the originals. */
START_TEST(listed_shaders_get_our_code_although_the_driver_has_the_originals)
{
    driver.has_cache = true;
    launch_with_list("");
    assert_route(COMPUTE, ORIGINAL);
    launch_with_list(_i ? "*\n" : hash_of("comp"));
    assert_route(COMPUTE, VARIANT);
    launch_with_list("");
    assert_route(COMPUTE, ORIGINAL);
    ck_assert_int_eq(driver.compiles, 2 * PIPELINES);
}
END_TEST

TCase *selection_case(void)
{
    TCase *tcase = layer_case("selection");
    tcase_add_test(tcase, only_listed_shaders_are_optimized_on_every_route);
    tcase_add_loop_test(tcase, an_empty_or_unreadable_list_selects_nothing_and_still_counts, 0, 3);
    tcase_add_loop_test(tcase, listed_shaders_get_our_code_although_the_driver_has_the_originals, 0,
                        2);
    return tcase;
}
