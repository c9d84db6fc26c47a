/* SPVCACHE_ONLY: the shaders that are not listed reach the driver as they are. */
#include "tests/layer/fixture.h"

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
    VkShaderModule module;
    ck_assert_int_eq(module_create(&app, shader, &module), VK_SUCCESS);
    VK(&app, DestroyShaderModule)(app.device, module, NULL);
    Journal journal = read_journal();
    const char *hash = "";
    for (size_t i = 0; i < sizeof journal.records->hash; i++)
        hash = test_format("%s%02X", hash, journal.records[journal.count - 1].hash[i]);
    return hash;
}

START_TEST(only_listed_shaders_are_optimized_on_every_route)
{
    launch_with_list(
        test_format("# some\n%s.spv\n%s0\n%s", hash_of("frag"), hash_of("vert"), hash_of("rgen")));
    FOR_ROUTES (route, ROUTES) {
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
    ck_assert_uint_gt(count_status(SPVCACHE_UNCHANGED), 0);
    ck_assert_uint_eq(server_stat("misses") + server_stat("hits"), 0);
}
END_TEST

TCase *selection_case(void)
{
    TCase *tcase = layer_case("selection");
    tcase_add_test(tcase, only_listed_shaders_are_optimized_on_every_route);
    tcase_add_loop_test(tcase, an_empty_or_unreadable_list_selects_nothing_and_still_counts, 0, 3);
    return tcase;
}
