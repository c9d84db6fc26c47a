/* Turning on the question, and drivers that cannot or must not be asked it. */
#include "tests/layer/fixture.h"

#include <errno.h>

enum { AMD = 0x1002, NVIDIA = 0x10de, INTEL = 0x8086 };

/* Constant, so that a write to them faults. */
static const VkPhysicalDeviceVulkan13Features core = {
    VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES, .maintenance4 = VK_TRUE};
static const VkPhysicalDevicePipelineCreationCacheControlFeatures own = {
    .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_CREATION_CACHE_CONTROL_FEATURES};
static const VkPhysicalDeviceFeatures2 before_core = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                                      .pNext = (void *)&core};
static const VkBaseInStructure unknown_before_core = {TYPE_OF_THE_FUTURE, (const void *)&core};

START_TEST(the_feature_is_turned_on_wherever_the_application_has_it_off)
{
    static const void *const chains[] = {NULL, &core, &own, &before_core};
    launch(chains[_i]);
    ck_assert(driver.may_be_asked);
    assert_route(COMPUTE, VARIANT);
}
END_TEST

static void assert_all_passes_through(void)
{
    int questions = driver.questions;
    uint64_t requests = counted(TALLY_REQUESTS);
    uint64_t not_asked = counted(TALLY_NOT_ASKED);
    FOR_ROUTES (route, ROUTES)
        ck_assert(assert_call(call_new(&app, route, NULL, VALUE), ORIGINAL).untouched);
    ck_assert_int_eq(driver.questions, questions);
    ck_assert_uint_eq(counted(TALLY_REQUESTS), requests);
    ck_assert_uint_eq(counted(TALLY_NOT_ASKED), not_asked + ROUTES * PIPELINES);
}

START_TEST(a_device_without_the_feature_is_left_alone)
{
    driver.lacks_cache_control = _i == 0;
    launch(_i == 0 ? NULL : &unknown_before_core);
    ck_assert(!driver.may_be_asked);
    assert_all_passes_through();
}
END_TEST

START_TEST(an_unknown_driver_gets_our_code_once_it_has_said_yes)
{
    driver.vendor = NVIDIA;
    driver.has_cache = true;
    launch(NULL);
    assert_route(COMPUTE, ORIGINAL);
    assert_route(GRAPHICS, VARIANT);
    launch(NULL);
    assert_route(GRAPHICS, VARIANT);
    assert_route(COMPUTE, ORIGINAL);
    ck_assert_int_eq(driver.compiles, 2 * PIPELINES);
}
END_TEST

START_TEST(a_driver_that_says_no_to_what_it_has_never_gets_our_code)
{
    driver.vendor = NVIDIA;
    driver.has_cache = driver.hides_cache = true;
    launch(NULL);
    assert_route(COMPUTE, ORIGINAL);
    ck_assert_uint_eq(counted(TALLY_COMPILED), 0);
    assert_all_passes_through();
}
END_TEST

static const struct {
    uint32_t vendor;
    const char *device;
    char *program;
    bool is_left_alone;
} hashing[] = {
    {AMD, "AMD Radeon RX 6800", "game", true},
    {AMD, "AMD Radeon RX 6800 (RADV NAVI21)", "Z:\\HorizonForbiddenWest.exe", false},
    {INTEL, "Intel(R) Arc(tm) A770 Graphics (DG2)", "Z:\\HorizonForbiddenWest.exe", true},
    {INTEL, "Intel(R) Arc(tm) A770 Graphics (DG2)", "game", false},
};

START_TEST(shaders_that_a_driver_knows_by_their_hash_are_left_alone)
{
    driver.vendor = hashing[_i].vendor;
    driver.name = hashing[_i].device;
    program_invocation_name = hashing[_i].program;
    launch(NULL);
    if (hashing[_i].is_left_alone)
        assert_all_passes_through();
    else
        assert_route(COMPUTE, VARIANT);
}
END_TEST

TCase *drivers_case(void)
{
    TCase *tcase = layer_case("drivers");
    tcase_add_loop_test(tcase, the_feature_is_turned_on_wherever_the_application_has_it_off, 0, 4);
    tcase_add_loop_test(tcase, a_device_without_the_feature_is_left_alone, 0, 2);
    tcase_add_test(tcase, an_unknown_driver_gets_our_code_once_it_has_said_yes);
    tcase_add_test(tcase, a_driver_that_says_no_to_what_it_has_never_gets_our_code);
    tcase_add_loop_test(tcase, shaders_that_a_driver_knows_by_their_hash_are_left_alone, 0,
                        TEST_COUNT(hashing));
    return tcase;
}
