/* Requests for variants, with values as Vulkan gives them. */
#include "tests/lib/served.h"

#include <vulkan/vulkan_core.h>

START_TEST(vulkans_specialization_gives_the_commands_bytes)
{
    const char *path = test_built("tests/variants.spv");
    TestRun cold = test_run_ok(TEST_ARGS(test_built("spvcache"), "opt", path, "-o", "-", "--freeze",
                                         "--entry=main", "--spec=1=-1", "--spec=6=5"));
    VkSpecializationMapEntry entries[] = {{6, 0, 1}, {1, 1, 4}};
    VkSpecializationInfo vulkans = {2, entries, 5, "\5\xff\xff\xff\xff"};
    SpvcacheMapEntry reordered[] = {{1, 0, 4}, {6, 4, 1}, {1, 0, 4}};
    SpvcacheSpecialization ours = {3, reordered, 5, "\xff\xff\xff\xff\5"};
    SpvcacheRequest request = request_for(test_read_file(path));
    request.flags = SPVCACHE_FREEZE;
    request.entry = "main";
    request.stage = VK_SHADER_STAGE_COMPUTE_BIT;
    optimized = cold.out;
    request.specialization = &vulkans;
    request.ticket = get_optimized(request).ticket;
    request.specialization = &ours;
    ck_assert_uint_eq(get_optimized(request).flags, SPVCACHE_HIT);
}

START_TEST(an_id_that_the_module_lacks_is_named_and_ignored)
{
    SpvcacheRequest request = request_for(module);
    request.specialization = &(SpvcacheSpecialization){1, &(SpvcacheMapEntry){9, 0, 4}, 4, "abcd"};
    SpvcacheResult result = {.struct_size = sizeof result};
    ck_assert_int_eq(spvcache_get(client, &request, &result), SPVCACHE_OPTIMIZED);
    ck_assert_str_eq(result.reason, "ignored a value for id 9, which the module lacks");
    test_assert_valid_spirv(result.code, result.size);
    spvcache_release(&result);
}

START_TEST(a_bad_specialization_is_named)
{
    static const struct {
        SpvcacheMapEntry entry;
        const char *reason;
    } bad[] = {
        {{2, 0, 3}, "2 has 3 bytes"},           {{2, 5, 4}, "2 lies outside"},
        {{2, UINT32_MAX, 4}, "2 lies outside"}, {{1, 4, 4}, "1 is given two values"},
        {{2, 0, 8}, "2 takes 4 bytes, not 8"},
    };
    TestBytes variants = test_read_file(test_built("tests/variants.spv"));
    for (int i = 0; i < TEST_COUNT(bad); i++) {
        SpvcacheMapEntry entries[] = {{1, 0, 4}, bad[i].entry};
        SpvcacheRequest request = request_for(variants);
        request.specialization = &(SpvcacheSpecialization){2, entries, 8, "abcdefgh"};
        SpvcacheResult result = {.struct_size = sizeof result};
        spvcache_get(client, &request, &result);
        assert_original(&result, variants, SPVCACHE_INVALID, bad[i].reason);
    }
}

START_TEST(a_request_that_was_not_carried_out_has_failed)
{
    TestBytes newer = test_read_file(test_built("tests/variants.spv"));
    ((uint32_t *)newer.data)[1] = 0x00010900;
    SpvcacheRequest requests[] = {request_for(newer), request_for(newer), request_for(newer)};
    requests[0].flags = SPVCACHE_STRIP_DEBUG;
    requests[1].entry = "main";
    requests[2].specialization =
        &(SpvcacheSpecialization){1, &(SpvcacheMapEntry){1, 0, 4}, 4, "abcd"};
    SpvcacheResult results[TEST_COUNT(requests)] = {{.struct_size = sizeof *results}};
    spvcache_get_many(client, requests, results, TEST_COUNT(requests));
    assert_original(&results[0], newer, SPVCACHE_FAILED, "debug information: unknown SPIR-V");
    assert_original(&results[1], newer, SPVCACHE_UNCHANGED, "version 1.9");
    assert_original(&results[2], newer, SPVCACHE_FAILED, "cannot set");
}

void add_specialization_tests(TCase *tests)
{
    tcase_add_test(tests, vulkans_specialization_gives_the_commands_bytes);
    tcase_add_test(tests, an_id_that_the_module_lacks_is_named_and_ignored);
    tcase_add_test(tests, a_bad_specialization_is_named);
    tcase_add_test(tests, a_request_that_was_not_carried_out_has_failed);
}
