/* What ends up in a real driver's cache. */
#include "tests/replay/fixture.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static Worker *start(bool only_checks)
{
    options.only_checks = only_checks;
    return worker_start(&options, &source);
}

static pid_t start_daemon(void)
{
    return test_start_daemon(getenv("SPVCACHE_SOCKET"), test_temp_path("log"));
}

START_TEST(what_is_compiled_is_found_by_the_next_child)
{
    use_radv();
    pid_t daemon = start_daemon();
    setenv("SPVCACHE_TIMEOUT_MS", "1", 1); /* a game's deadline does not hold */
    ObjectId pipelines[] = {add_info(new_compute("comp", 2)), add_info(&new_graphics()->info)};
    static const ReplayResult rounds[] = {REPLAY_NOT_FOUND, REPLAY_COMPILED, REPLAY_FOUND,
                                          REPLAY_FOUND};
    for (int round = 0; round < TEST_COUNT(rounds); round++) {
        Worker *worker = start(round % 2 == 0);
        for (int i = 0; i < TEST_COUNT(pipelines); i++) {
            ReplayOutcome outcome = expect(worker, pipelines[i], rounds[round]);
            if (round > 0)
                ck_assert_uint_eq(outcome.flags, REPLAY_PREPROCESSED);
        }
        finish(worker);
    }
    ck_assert(test_file_exists(test_format("%s/identifiers", getenv("SPVCACHE_DIR"))));
    test_stop(daemon);
}
END_TEST

START_TEST(a_child_that_turns_to_checking_finds_only_what_was_written)
{
    use_radv();
    bool is_written = _i;
    if (!is_written)
        setenv("MESA_SHADER_CACHE_DIR", "/dev/null/none", 1);
    ObjectId pipeline = add_info(new_compute("small", 2));
    Worker *worker = start(false);
    expect(worker, pipeline, REPLAY_COMPILED);
    ck_assert(worker_turn_to_checking(worker));
    ck_assert_int_eq(await_event(worker, &(ReplayOutcome){0}), WORKER_SAVED);
    expect(worker, pipeline, is_written ? REPLAY_FOUND : REPLAY_NOT_FOUND);
    expect(worker, add_info(new_compute("small", 3)), REPLAY_NOT_FOUND);
    finish(worker);
}
END_TEST

static const char *database_part(unsigned number)
{
    return test_format("%s/mesa_shader_cache_db/part%u/mesa_cache.db",
                       getenv("MESA_SHADER_CACHE_DIR"), number);
}

/* A miss makes each part that the driver sees. */
static unsigned count_database_parts(void)
{
    unsigned count = 0;
    while (test_file_exists(database_part(count)))
        count++;
    return count;
}

START_TEST(a_child_sees_few_parts_of_the_database_and_never_fills_them)
{
    enum { OVER_A_PART = 30 << 20 };
    use_radv();
    setenv("MESA_DISK_CACHE_MULTI_FILE", "0", 1);
    ObjectId first = add_info(new_compute("small", 1));
    Worker *worker = start(false);
    expect(worker, first, REPLAY_COMPILED);
    finish(worker);
    unsigned view = count_database_parts();
    ck_assert(view >= 3 && view < 50);

    /* A part is as small in the view as it is for the game, so this one is full. */
    ck_assert_int_eq(truncate(database_part(0), OVER_A_PART), 0);
    worker = start(false);
    expect(worker, first, REPLAY_FOUND);
    expect(worker, add_info(new_compute("small", 2)), REPLAY_COMPILED);
    while (test_read_file(database_part(1)).size < 100)
        poll(NULL, 0, 10);
    expect(worker, add_info(new_compute("small", 3)), REPLAY_COMPILED);
    ck_assert_uint_eq(count_database_parts(), view + 1);

    ck_assert_int_eq(truncate(database_part(view), OVER_A_PART), 0);
    ReplayOutcome outcome;
    ck_assert_int_eq(await_event(worker, &outcome), WORKER_DIED);
    ck_assert_contains(outcome.detail, "grew too fast");
    worker_close(worker);

    setenv("MESA_DISK_CACHE_DATABASE_NUM_PARTS", "50", 1); /* as a game sees it */
    worker = start(true);
    expect(worker, add_info(new_compute("small", 2)), REPLAY_FOUND);
    expect(worker, add_info(new_compute("small", 4)), REPLAY_NOT_FOUND);
    ck_assert_uint_eq(count_database_parts(), 50);
    finish(worker);
}
END_TEST

/* The limit that goes with a view is far lower, and would drop other games' entries from these. */
START_TEST(a_cache_that_is_not_known_to_be_in_parts_keeps_its_limit)
{
    enum { BESIDE_A_CACHE_OF_FILES, OF_ONE_FILE, WITH_A_LINE_BREAK };
    test_prepare_for_radv();
    setenv("MESA_DISK_CACHE_MULTI_FILE", "0", 1);
    setenv("MESA_SHADER_CACHE_DIR", test_temp_path(_i == WITH_A_LINE_BREAK ? "a\nb" : "a"), 1);
    static const char *const scripts[] = {
        /* A library of this name is mapped as the index of an older driver would be. */
        [BESIDE_A_CACHE_OF_FILES] =
            "f=mesa_shader_cache/index; cp \"$1\" $f; LD_PRELOAD=$LD_PRELOAD:./$f",
        [OF_ONE_FILE] = "touch mesa_shader_cache_db/mesa_cache.db",
        [WITH_A_LINE_BREAK] = ":",
    };
    const char *script =
        test_format("mkdir \"$MESA_SHADER_CACHE_DIR\" && cd \"$MESA_SHADER_CACHE_DIR\" || exit;"
                    "mkdir mesa_shader_cache mesa_shader_cache_db; %s; exec \"$0\"",
                    scripts[_i]);
    options.arguments =
        (char *const *)TEST_ARGS("build/mesa25/with-radv", "sh", "-c", script,
                                 test_built("spvcache-replay"), test_built("libspvcache.so"));
    Worker *worker = start(false);
    expect(worker, add_info(new_compute("small", 1)), REPLAY_COMPILED);
    finish(worker);
    ck_assert_uint_eq(count_database_parts(), 50);
}
END_TEST

START_TEST(a_missing_daemon_is_noticed)
{
    Worker *worker = start(false);
    ck_assert_uint_eq(expect(worker, add_info(new_compute("comp", 2)), REPLAY_COMPILED).flags,
                      REPLAY_UNANSWERED);
    ck_assert_uint_eq(expect(worker, add_info(new_compute("small", 2)), REPLAY_COMPILED).flags, 0);
    finish(worker);
}
END_TEST

static ObjectId add_library(int part)
{
    Graphics *g = new_graphics();
    VkGraphicsPipelineLibraryCreateInfoEXT parts = {
        VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT, &g->rendering, 1U << part};
    g->info.pNext = &parts;
    g->info.flags = VK_PIPELINE_CREATE_LIBRARY_BIT_KHR |
                    VK_PIPELINE_CREATE_RETAIN_LINK_TIME_OPTIMIZATION_INFO_BIT_EXT;
    g->info.stageCount = part == 1 || part == 2;
    g->info.pStages = &g->stages[part == 2];
    return add_info(&g->info);
}

static ObjectId add_link(VkPipelineCreateFlags flags)
{
    VkPipeline libraries[4];
    for (int part = 0; part < 4; part++)
        libraries[part] = HANDLE(add_library(part));
    VkPipelineLibraryCreateInfoKHR list = {VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR, NULL,
                                           4, libraries};
    return add_info(&(VkGraphicsPipelineCreateInfo){VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                                    &list, flags,
                                                    .layout = HANDLE(add_layout(USUAL_BINDING))});
}

START_TEST(a_link_brings_its_libraries)
{
    use_radv();
    pid_t daemon = start_daemon();
    ObjectId optimized = add_link(VK_PIPELINE_CREATE_LINK_TIME_OPTIMIZATION_BIT_EXT);
    Worker *worker = start(false);
    expect(worker, add_link(0), REPLAY_FAST_LINK);
    expect(worker, add_library(0), REPLAY_FAST_LINK);
    expect(worker, add_library(1), REPLAY_COMPILED);
    expect(worker, optimized, REPLAY_COMPILED);
    finish(worker);

    worker = start(true);
    expect(worker, add_library(2), REPLAY_FOUND);
    expect(worker, optimized, REPLAY_FOUND);
    expect(worker, add_link(0), REPLAY_FAST_LINK);
    finish(worker);
    test_stop(daemon);
}
END_TEST

START_TEST(a_link_waits_for_a_library_that_is_being_compiled)
{
    Worker *workers[] = {NULL, start(false)};
    Use link = {device, add_link(VK_PIPELINE_CREATE_LINK_TIME_OPTIMIZATION_BIT_EXT),
                .milliseconds = 0};
    ck_assert(!worker_would_repeat(workers, 2, &link));
    worker_give(workers[1], &(Use){device, add_library(1), .milliseconds = 0});
    ck_assert(worker_would_repeat(workers, 2, &link));
    ck_assert(!worker_would_repeat(workers, 2, &(Use){device, add_library(2), .milliseconds = 0}));
    worker_close(workers[1]);
}
END_TEST

START_TEST(the_same_shaders_are_compiled_once)
{
    use_radv();
    setenv("MESA_SHADER_CACHE_DIR", "/dev/null/none", 1); /* as if its writing lagged */
    Worker *worker = start(false);
    Graphics *g = new_graphics();
    ObjectId first = add_info(&g->info);
    g->rasterization.lineWidth = 2;
    Use second = {device, add_info(&g->info), .milliseconds = 0};
    memcpy((void *)g->stages[1].pSpecializationInfo->pData, &(uint32_t){3}, sizeof(uint32_t));
    Use variant = {device, add_info(&g->info), .milliseconds = 0};

    worker_give(worker, &(Use){device, first, .milliseconds = 0});
    ck_assert(worker_would_repeat(&worker, 1, &second));
    ck_assert(!worker_would_repeat(&worker, 1, &variant));
    ck_assert_int_eq(await_event(worker, &(ReplayOutcome){0}), WORKER_OUTCOME);
    ck_assert(!worker_would_repeat(&worker, 1, &second));
    expect(worker, second.pipeline, REPLAY_FOUND);
    finish(worker);
}
END_TEST

START_TEST(shader_objects_are_created_but_cannot_be_asked_for)
{
    use_radv();
    TestBytes code = test_read_file(test_built("tests/layer-shaders/comp.spv"));
    VkDescriptorSetLayout set = HANDLE(add_info(
        &(VkDescriptorSetLayoutCreateInfo){VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                           .bindingCount = 1, .pBindings = &USUAL_BINDING}));
    ObjectId shader = add_shader_object(&(ShaderObjectInfo){
        (VkStructureType)TYPE_SHADER_CREATE_INFO, .stage = VK_SHADER_STAGE_COMPUTE_BIT,
        .codeType = SHADER_CODE_TYPE_SPIRV, code.size, code.data, "main", 1, &set});
    for (int checks = 0; checks < 2; checks++) {
        Worker *worker = start(checks);
        expect(worker, shader, checks ? REPLAY_CANNOT_ASK : REPLAY_CREATED);
        finish(worker);
    }
}
END_TEST

static long resident_kilobytes(const char *pid_file)
{
    FILE *file = fopen(
        test_format("/proc/%ld/statm", strtol(test_read_file(pid_file).data, NULL, 10)), "re");
    char line[128] = "";
    ck_assert(file && fgets(line, sizeof line, file));
    fclose(file);
    return strtol(strchr(line, ' '), NULL, 10) * 4;
}

/* The quick round only asks, which keeps as many objects as compiling does. */
START_TEST(memory_is_flat)
{
    const char *pid_file = test_temp_path("pid");
    options.arguments =
        (char *const *)TEST_ARGS("sh", "-c", "echo $$ >\"$0\" && exec \"$@\"", pid_file,
                                 "build/mesa25/with-radv", test_built("spvcache-replay"));
    bool compiles = test_is_torture();
    setenv("MESA_SHADER_CACHE_DISABLE", "true", 1); /* a miss in its files takes a millisecond */
    uint32_t count = compiles ? 100000 : 10000;
    VkComputePipelineCreateInfo *info = new_compute("small", 0);
    Worker *worker = start(!compiles);
    long early = 0;
    for (uint32_t i = 1; i <= count; i++) {
        memcpy((void *)info->stage.pSpecializationInfo->pData, &i, sizeof i);
        expect(worker, add_info(info), compiles ? REPLAY_COMPILED : REPLAY_NOT_FOUND);
        early = i == 5000 ? resident_kilobytes(pid_file) : early;
    }
    if (!TEST_SANITIZED)
        ck_assert_int_lt(resident_kilobytes(pid_file), early + (compiles ? 16384 : 1024));
    finish(worker);
}
END_TEST

static ReplayDriver identify(void)
{
    Worker *worker = start(true);
    expect(worker, add_info(new_compute("small", 1)), REPLAY_NOT_FOUND);
    ReplayDriver driver = *worker_driver(worker);
    finish(worker);
    return driver;
}

START_TEST(the_games_gpu_is_chosen_or_else_the_best)
{
    test_prepare_for_radv();
    ReplayDriver lavapipe = identify();
    ck_assert_uint_eq(lavapipe.driver_id, VK_DRIVER_ID_MESA_LLVMPIPE);
    ck_assert_contains(lavapipe.device_name, "llvmpipe");

    options.arguments = (char *const *)TEST_ARGS(
        "build/mesa25/with-radv", "sh", "-c", "VK_DRIVER_FILES=$0:$VK_DRIVER_FILES exec \"$1\"",
        getenv("VK_DRIVER_FILES"), test_built("spvcache-replay"));
    ReplayDriver chosen = identify();
    ck_assert_uint_eq(chosen.driver_id, VK_DRIVER_ID_MESA_RADV);
    ck_assert_mem_ne(chosen.cache_uuid, lavapipe.cache_uuid, sizeof chosen.cache_uuid);
    options.gpu = (ReplayGpu){.vendor_id = lavapipe.vendor_id, .device_id = lavapipe.device_id};
    chosen = identify();
    ck_assert_uint_eq(chosen.driver_id, VK_DRIVER_ID_MESA_LLVMPIPE);
}
END_TEST

TCase *caches_case(void)
{
    TCase *tcase = replay_case("caches");
    if (test_is_torture())
        tcase_set_timeout(tcase, 1800);
    tcase_add_test(tcase, what_is_compiled_is_found_by_the_next_child);
    tcase_add_loop_test(tcase, a_child_that_turns_to_checking_finds_only_what_was_written, 0, 2);
    tcase_add_test(tcase, a_child_sees_few_parts_of_the_database_and_never_fills_them);
    tcase_add_loop_test(tcase, a_cache_that_is_not_known_to_be_in_parts_keeps_its_limit, 0, 3);
    tcase_add_test(tcase, a_missing_daemon_is_noticed);
    tcase_add_test(tcase, a_link_brings_its_libraries);
    tcase_add_test(tcase, a_link_waits_for_a_library_that_is_being_compiled);
    tcase_add_test(tcase, the_same_shaders_are_compiled_once);
    tcase_add_test(tcase, shader_objects_are_created_but_cannot_be_asked_for);
    tcase_add_test(tcase, memory_is_flat);
    tcase_add_test(tcase, the_games_gpu_is_chosen_or_else_the_best);
    return tcase;
}
