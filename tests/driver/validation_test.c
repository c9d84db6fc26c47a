/* Khronos's validation layer, below ours, finds no fault with our device, questions and code. */
#include "tests/driver/fixture.h"
#include "tests/support/shell/shell.h"

#include <stdlib.h>
#include <string.h>

static const struct {
    const char *kind, *route;
    int lines; /* that it prints itself */
} programs[] = {{"graphics", "1.0", 0},           {"compute", "modules", 0},
                {"optimized-link", "chained", 0}, {"ray-libraries", "modules", 0},
                {"deferred", "modules", 2},       {"graphics", "identifiers", 0}};

/* It writes to standard output. */
START_TEST(validation_is_silent)
{
    setenv("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation", 1);
    setenv("VK_LOADER_DEBUG", "layer", 1);
    setenv("MESA_SHADER_CACHE_DISABLE", "false", 1);
    setenv("MESA_SHADER_CACHE_DIR", test_temp_dir(), 1);
    const char *state = test_temp_dir();
    for (int round = 0; round < 2; round++) {
        Launch launch = launch_on_radv(
            WITH_LAYER, "pipelines-app",
            TEST_ARGS(shader_folder(), state, programs[_i].kind, programs[_i].route));
        ck_assert_msg(count_matches(launch.out, "\n") == programs[_i].lines, "%.2000s", launch.out);
        ck_assert_uint_gt(launch.tally->counters[TALLY_PREPROCESSED], 0);
        ck_assert_int_eq(launch.tally->counters[TALLY_DRIVER_HAD] > 0, round > 0);
        const char *below = strstr(launch.err, "vkCreateDevice layer callstack");
        below = below ? strstr(below, "VK_LAYER_SPVCACHE_optimizer") : NULL;
        ck_assert_msg(below && strstr(below, "VK_LAYER_KHRONOS_validation"),
                      "this test needs vulkan-validationlayers, below our layer");
    }
}
END_TEST

TCase *validation_case(void)
{
    TCase *tcase = driver_case("validation");
    tcase_add_loop_test(tcase, validation_is_silent, 0, TEST_COUNT(programs));
    return tcase;
}
