/* A real program, loader, validation layer and driver. */
#include "tests/layer/fixture.h"

#include "tests/support/foz_writer.h"

#include <string.h>

/* The default fragment variant, and two values for the other two stages. */
enum { RESULTS_NEEDED = 1 + 2 * 2 };

/* The validation layer writes to standard output, so equal output means that it was silent. */
static const char *run_program(void)
{
    setenv("XDG_DATA_DIRS", test_format("%s:/usr/share", test_built("share")), 1);
    setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
    setenv("ASAN_OPTIONS", "detect_leaks=0", 1); /* the driver has some */
    TestRun run = test_run_ok(TEST_ARGS(test_built("tests/vulkan-app"), shader_folder, "5", "6"));
    ck_assert_str_eq(run.out.data, "5 10 15 20\n1006 1012 1018 1024\n");
    return run.err.data;
}

START_TEST(the_layer_is_off_unless_asked_for)
{
    if (_i == 0)
        unsetenv("SPVCACHE");
    else if (_i == 1)
        setenv("SPVCACHE", "0", 1);
    else
        setenv("SPVCACHE_DISABLE", "1", 1);
    run_program();
    ck_assert_uint_eq(server_stat("misses") + server_stat("hits"), 0);
}
END_TEST

START_TEST(optimized_shaders_are_valid_and_compute_the_same)
{
    setenv("VK_LOADER_DEBUG", "layer", 1);
    const char *chain = strstr(run_program(), "vkCreateDevice layer callstack");
    ck_assert_ptr_nonnull(chain);
    ck_assert_contains(chain, "VK_LAYER_SPVCACHE_optimizer");
    ck_assert_contains(strstr(chain, "VK_LAYER_SPVCACHE_optimizer"), "VK_LAYER_KHRONOS_validation");
    ck_assert_uint_eq(server_stat("optimized"), RESULTS_NEEDED);
    ck_assert_uint_eq(counted(TALLY_OPTIMIZED), counted(TALLY_REQUESTS));
    ck_assert_uint_eq(counted(TALLY_PREPROCESSED), 2 * 2);
}
END_TEST

enum { VERT = 1, FRAG, COMP };

static void write_module(FozWriter *archive, uint64_t hash, const char *shader)
{
    TestBytes code = shader_bytes(shader, ORIGINAL, 0);
    foz_write_module(archive, hash, code.data, code.size);
}

static void write_pipelines(FozWriter *archive, uint32_t value)
{
    SpvcacheSpecialization values = {1, &(SpvcacheMapEntry){SPEC_ID, 0, sizeof value}, sizeof value,
                                     &value};
    FozStage stages[] = {{VERT, "main", VK_SHADER_STAGE_VERTEX_BIT, &values},
                         {FRAG, "main", VK_SHADER_STAGE_FRAGMENT_BIT, NULL},
                         {COMP, "main", VK_SHADER_STAGE_COMPUTE_BIT, &values}};
    foz_write_pipeline(archive, FOZ_GRAPHICS, value, stages, 2);
    foz_write_pipeline(archive, FOZ_COMPUTE, value, stages + 2, 1);
}

START_TEST(the_first_launch_after_a_warm_up_has_no_miss)
{
    const char *folder = test_temp_dir();
    FozWriter archive = foz_writer_open(test_format("%s/a.foz", folder), 6);
    write_module(&archive, VERT, "vert");
    write_module(&archive, FRAG, "frag");
    write_pipelines(&archive, 5);
    write_pipelines(&archive, 6);
    foz_writer_close(&archive);
    archive = foz_writer_open(test_format("%s/b.foz", folder), 6);
    write_module(&archive, COMP, "comp");
    foz_writer_close(&archive);
    test_run_ok(TEST_ARGS(test_built("spvcache"), "warm", folder));

    uint64_t misses = server_stat("misses"), hits = server_stat("hits");
    run_program();
    ck_assert_uint_eq(server_stat("misses"), misses);
    ck_assert_uint_ge(server_stat("hits") - hits, RESULTS_NEEDED);
    ck_assert_uint_eq(server_stat("optimized"), RESULTS_NEEDED);
}
END_TEST

TCase *real_case(void)
{
    TCase *tcase = layer_case("real");
    tcase_add_loop_test(tcase, the_layer_is_off_unless_asked_for, 0, 3);
    tcase_add_test(tcase, optimized_shaders_are_valid_and_compute_the_same);
    tcase_add_test(tcase, the_first_launch_after_a_warm_up_has_no_miss);
    return tcase;
}
