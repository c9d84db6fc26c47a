/* A vertex shader gives the same depth from its original and from our code. */
#include "tests/driver/fixture.h"

#include <stdlib.h>
#include <string.h>

/* A third of the image, whose triangles cover four tenths. */
enum { LEAST_PIXELS = 256 * 256 / 3 };

static const char *const kinds[] = {"PLAIN", "INVARIANT", "SPECIALIZED", "INVARIANT-SPECIALIZED"};

static const char *shader(const char *kind)
{
    return test_format("%s/depth-%s.spv", shader_folder(), kind);
}

/* Of the pre-pass, which keeps its original, in a second pass that gets our code. */
static unsigned long pixels_lost(const char *first, const char *second)
{
    Launch launch = launch_on_lavapipe(WITH_LAYER, "depth-app",
                                       TEST_ARGS("draw", shader(first), shader(second)));
    assert_counted(launch, TALLY_PIPELINES, 2);
    assert_counted(launch, TALLY_PREPROCESSED, 1);
    assert_counted(launch, TALLY_VARIANTS, test_contains(second, "SPECIALIZED"));
    char *rest = NULL;
    unsigned long drawn = strtoul(launch.out, &rest, 10);
    ck_assert_uint_ge(drawn, LEAST_PIXELS);
    return drawn - strtoul(rest, NULL, 10);
}

static const char *machine_code(Layer layer, const char *kind)
{
    Launch launch = launch_on_radv(layer, "depth-app", TEST_ARGS("code", shader(kind)));
    assert_counted(launch, TALLY_PREPROCESSED, layer == WITH_LAYER);
    ck_assert_contains(launch.out, "v_mul_f32");
    return launch.out;
}

START_TEST(every_pixel_of_a_pre_pass_is_drawn_again)
{
    ck_assert_uint_eq(pixels_lost(kinds[_i], kinds[_i]), 0);
}
END_TEST

START_TEST(radv_makes_the_same_machine_code)
{
    const char *original = machine_code(WITHOUT_LAYER, kinds[_i]);
    ck_assert_msg(strcmp(machine_code(WITH_LAYER, kinds[_i]), original) == 0,
                  "our code for %s compiles differently", shader(kinds[_i]));
}
END_TEST

START_TEST(one_sum_in_another_order_would_be_noticed)
{
    ck_assert_uint_gt(pixels_lost("PLAIN", "REORDERED"), 0);
    ck_assert(strcmp(machine_code(WITH_LAYER, "REORDERED"), machine_code(WITH_LAYER, "PLAIN")) !=
              0);
}
END_TEST

TCase *depth_case(void)
{
    TCase *tcase = driver_case("depth");
    tcase_add_loop_test(tcase, every_pixel_of_a_pre_pass_is_drawn_again, 0, TEST_COUNT(kinds));
    tcase_add_loop_test(tcase, radv_makes_the_same_machine_code, 0, TEST_COUNT(kinds));
    tcase_add_test(tcase, one_sum_in_another_order_would_be_noticed);
    return tcase;
}
