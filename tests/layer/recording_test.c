/* What reaches the spool. */
#include "tests/layer/fixture.h"

#include "tests/support/spooled.h"
#include "tools/common/path.h"
#include "tools/launches/processes.h"
#include "tools/spools/collect.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

#define TYPE(name) VK_STRUCTURE_TYPE_##name##_CREATE_INFO

enum { PAGE = 4096, PLENTY = 64 << 20 };

static Spooled spooled;

static void start_with(uint64_t room, const void *features)
{
    setenv(SPOOL_VARIABLE, test_temp_path("spool"), 1);
    ck_assert_int_eq(spool_create(getenv(SPOOL_VARIABLE), room), 0);
    launch(features);
}

/* The shaders are left alone, which saves the daemon's time. */
static void start(uint64_t room)
{
    driver.lacks_cache_control = true;
    start_with(room, NULL);
}

static unsigned drain_uses(void)
{
    spooled_read(&spooled, getenv(SPOOL_VARIABLE));
    ck_assert_uint_eq(spooled.faults, 0);
    return spooled.uses;
}

static void make(Call *call)
{
    require(call_make(&app, call).result == VK_SUCCESS);
    call_free(call);
}

static void make_compute(uint32_t value)
{
    make(call_new(&app, COMPUTE, NULL, value));
}

static bool has_original(const char *shader)
{
    TestBytes code = shader_bytes(shader, ORIGINAL, 0);
    return spooled_has(&spooled, object_id(OBJECT_CODE, code.data, code.size));
}

static uint64_t omitted(void)
{
    return counted(TALLY_RECORD_DROPPED) + counted(TALLY_RECORD_NO_CODE) +
           counted(TALLY_RECORD_UNKNOWN);
}

START_TEST(every_route_is_recorded_once_and_with_its_originals)
{
    start_with(PLENTY, NULL);
    ck_assert_uint_eq(drain_uses() + spooled.environments, 0);
    for (unsigned launches = 1; launches <= 2; launches++) {
        FOR_ROUTES (route, ROUTES)
            make(call_new(&app, route, NULL, VALUE));
        /* Neither deferring nor chaining makes another pipeline, and the shaders are linked. */
        ck_assert_uint_eq(drain_uses(), 4 * PIPELINES + 1);
        ck_assert_uint_eq(spooled.environments, launches);
        launch(NULL);
    }
    ck_assert_uint_eq(counted(TALLY_PREPROCESSED), 2 * PIPELINE_ROUTES * PIPELINES);
    ck_assert_uint_eq(spooled.objects[OBJECT_CODE], 5);
    ck_assert(has_original("vert") && has_original("frag") && has_original("comp") &&
              has_original("rgen") && has_original("rmiss"));
    ck_assert_uint_eq(spooled.repeats + omitted(), 0);
}
END_TEST

START_TEST(shaders_that_are_not_linked_are_recorded_apart)
{
    start(PLENTY);
    Call *call = call_new(&app, SHADER_OBJECTS, NULL, VALUE);
    call_set_flags(call, 0, 0);
    call_set_flags(call, 1, 0);
    make(call);
    ck_assert_uint_eq(drain_uses(), 2);
    ck_assert_uint_eq(spooled.objects[OBJECT_SHADERS], 2);
}
END_TEST

START_TEST(the_device_is_the_programs_and_not_as_the_layer_amends_it)
{
    start_with(PLENTY, NULL);
    make_compute(VALUE);
    ck_assert(driver.may_be_asked);
    driver.lacks_cache_control = true;
    launch(NULL);
    make_compute(VALUE);
    ck_assert_uint_eq(drain_uses(), PIPELINES);
    launch(&(VkPhysicalDeviceVulkan13Features){
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES, .maintenance4 = VK_TRUE});
    make_compute(VALUE);
    ck_assert_uint_eq(drain_uses(), 2 * PIPELINES);
    ck_assert_uint_eq(spooled.objects[OBJECT_DEVICE], 2);
    ck_assert_uint_eq(spooled.objects[OBJECT_PIPELINE], PIPELINES);
}
END_TEST

static bool any_code(Digest code)
{
    return code != 0;
}

START_TEST(what_was_not_made_is_not_recorded)
{
    start_with(PLENTY, NULL);
    driver.refuses_pipeline = any_code;
    FOR_ROUTES (route, ROUTES) {
        Call *call = call_new(&app, route, "small", VALUE);
        if (route == COMPUTE)
            call_set_flags(call, 0, VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT);
        ck_assert_int_ne(call_make(&app, call).result, VK_SUCCESS);
        call_free(call);
    }
    ck_assert_uint_eq(drain_uses() + spooled.key_count + omitted(), 0);
}
END_TEST

static VkSampler make_sampler(float bias, const void *chain)
{
    VkSampler sampler;
    VkSamplerCreateInfo info = {TYPE(SAMPLER), chain, .mipLodBias = bias};
    require(!VK(&app, CreateSampler)(app.device, &info, NULL, &sampler));
    return sampler;
}

/* The sampler and the set layout are gone on return. */
static VkPipelineLayout make_layout(VkSampler sampler)
{
    VkDescriptorSetLayoutBinding binding = {0, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1,
                                            VK_SHADER_STAGE_ALL, &sampler};
    VkDescriptorSetLayoutCreateInfo set_info = {TYPE(DESCRIPTOR_SET_LAYOUT), .bindingCount = 1,
                                                .pBindings = &binding};
    VkDescriptorSetLayout set;
    require(!VK(&app, CreateDescriptorSetLayout)(app.device, &set_info, NULL, &set));
    VK(&app, DestroySampler)(app.device, sampler, NULL);
    VkPipelineLayoutCreateInfo info = {TYPE(PIPELINE_LAYOUT), .setLayoutCount = 1,
                                       .pSetLayouts = &set};
    VkPipelineLayout layout;
    require(!VK(&app, CreatePipelineLayout)(app.device, &info, NULL, &layout));
    VK(&app, DestroyDescriptorSetLayout)(app.device, set, NULL);
    return layout;
}

static void use_layout(VkPipelineLayout layout)
{
    Call *call = call_new(&app, COMPUTE, NULL, VALUE);
    call->infos.compute[0].layout = call->infos.compute[1].layout = layout;
    make(call);
    VK(&app, DestroyPipelineLayout)(app.device, layout, NULL);
}

START_TEST(only_what_a_pipeline_needs_is_recorded_though_it_is_long_gone)
{
    driver.handles = HANDLES_REUSED;
    start(PLENTY);
    VkShaderModule unused;
    ck_assert_int_eq(module_create(&app, "small", &unused), VK_SUCCESS);
    for (int i = 0; i < 1000; i++)
        VK(&app, DestroyPipelineLayout)
    (app.device, make_layout(make_sampler((float)i, NULL)), NULL);
    use_layout(make_layout(make_sampler(1, NULL)));
    use_layout(make_layout(make_sampler(2, NULL)));
    use_layout(make_layout(make_sampler(1, NULL)));

    VkSamplerYcbcrConversionInfo link = {.sType = VK_STRUCTURE_TYPE_SAMPLER_YCBCR_CONVERSION_INFO};
    VkSamplerYcbcrConversionCreateInfo info = {TYPE(SAMPLER_YCBCR_CONVERSION),
                                               .format = VK_FORMAT_G8_B8R8_2PLANE_420_UNORM};
    require(!VK(&app, CreateSamplerYcbcrConversion)(app.device, &info, NULL, &link.conversion));
    VkSampler converting = make_sampler(0, &link);
    VK(&app, DestroySamplerYcbcrConversion)(app.device, link.conversion, NULL);
    use_layout(make_layout(converting));
    VK(&app, DestroyShaderModule)(app.device, unused, NULL);

    ck_assert_uint_eq(drain_uses(), 3 * PIPELINES);
    for (ObjectKind kind = OBJECT_SAMPLER; kind <= OBJECT_PIPELINE_LAYOUT; kind++)
        ck_assert_uint_eq(spooled.objects[kind], 3);
    ck_assert_uint_eq(spooled.objects[OBJECT_SAMPLER_CONVERSION], 1);
    ck_assert_uint_eq(spooled.objects[OBJECT_CODE], 1);
}
END_TEST

START_TEST(code_beyond_what_the_layer_will_hold_is_spooled_at_once)
{
    enum { SIZE = 8 << 20, HELD = 32 };
    start(PLENTY);
    uint32_t *code = test_alloc(SIZE);
    VkShaderModule modules[HELD];
    for (code[0] = 0; code[0] < HELD; code[0]++) {
        VkShaderModuleCreateInfo info = {TYPE(SHADER_MODULE), .codeSize = SIZE, .pCode = code};
        require(!VK(&app, CreateShaderModule)(app.device, &info, NULL, &modules[code[0]]));
    }
    Call *call = call_new(&app, COMPUTE, NULL, VALUE);
    ck_assert_uint_eq(drain_uses(), 0);
    ck_assert(spooled.key_count == 1 && has_original("comp"));
    make(call);
    for (int i = 0; i < HELD; i++)
        VK(&app, DestroyShaderModule)(app.device, modules[i], NULL);
    require(!module_create(&app, "small", &modules[0]));
    VK(&app, DestroyShaderModule)(app.device, modules[0], NULL);
    ck_assert_uint_eq(drain_uses(), PIPELINES);
    ck_assert_uint_eq(spooled.objects[OBJECT_CODE], 1);
}
END_TEST

START_TEST(an_unknown_structure_leaves_out_what_depends_on_it)
{
    VkBaseInStructure future = {.sType = TYPE_OF_THE_FUTURE};
    start(PLENTY);
    use_layout(make_layout(make_sampler(0, &future)));
    Call *call = call_new(&app, COMPUTE, NULL, VALUE);
    *call_chain(call, 0) = &future;
    make(call);
    ck_assert_uint_eq(drain_uses(), 1);
    ck_assert_uint_eq(counted(TALLY_RECORD_UNKNOWN), PIPELINES + 1);
    const Tally *tally = (const Tally *)test_read_file(getenv(TALLY_VARIABLE)).data;
    ck_assert_uint_eq(tally->structures[0], (uint64_t)TYPE_OF_THE_FUTURE << 32 | (PIPELINES + 1));
}
END_TEST

static VkPipeline make_graphics(VkGraphicsPipelineCreateInfo info)
{
    VkPipeline pipeline;
    info.sType = TYPE(GRAPHICS_PIPELINE);
    info.basePipelineIndex = -1;
    require(!VK(&app, CreateGraphicsPipelines)(app.device, (VkPipelineCache)1, 1, &info, NULL,
                                               &pipeline));
    return pipeline;
}

/* Its module and its render pass are gone on return. */
static VkPipeline make_library(void)
{
    VkRenderPassCreateInfo pass_info = {TYPE(RENDER_PASS), .subpassCount = 1,
                                        .pSubpasses = &(VkSubpassDescription){0}};
    VkRenderPass pass;
    require(!VK(&app, CreateRenderPass)(app.device, &pass_info, NULL, &pass));
    VkPipelineShaderStageCreateInfo stage = {
        TYPE(PIPELINE_SHADER_STAGE), .stage = VK_SHADER_STAGE_FRAGMENT_BIT, .pName = "main"};
    require(!module_create(&app, "frag", &stage.module));
    VkGraphicsPipelineLibraryCreateInfoEXT part = {
        VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT,
        .flags = VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT};
    VkPipeline library = make_graphics((VkGraphicsPipelineCreateInfo){
        .pNext = &part, VK_PIPELINE_CREATE_LIBRARY_BIT_KHR, 1, &stage, .renderPass = pass});
    VK(&app, DestroyShaderModule)(app.device, stage.module, NULL);
    VK(&app, DestroyRenderPass)(app.device, pass, NULL);
    return library;
}

static void link_and_destroy(VkPipeline library)
{
    VkPipelineLibraryCreateInfoKHR libraries = {VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR,
                                                .libraryCount = 1, &library};
    VkPipeline linked = make_graphics(
        (VkGraphicsPipelineCreateInfo){.pNext = &libraries, VK_PIPELINE_CREATE_LIBRARY_BIT_KHR});
    VK(&app, DestroyPipeline)(app.device, linked, NULL);
    VK(&app, DestroyPipeline)(app.device, library, NULL);
}

START_TEST(a_full_spool_drops_a_library_and_its_link_until_later)
{
    enum { ROOM = 32 * PAGE };
    start(ROOM);
    unsigned made = 0;
    for (; counted(TALLY_RECORD_DROPPED) == 0; made += PIPELINES)
        make_compute(made);
    ck_assert_uint_le(made, ROOM / PAGE);
    unsigned kept = made - (unsigned)counted(TALLY_RECORD_DROPPED);
    VkPipeline library = make_library();
    ck_assert_uint_eq(drain_uses(), kept);
    link_and_destroy(library);
    ck_assert_uint_eq(drain_uses(), kept);
    ck_assert_uint_eq(counted(TALLY_RECORD_DROPPED), made - kept + 2);

    launch(NULL);
    link_and_destroy(make_library());
    make_compute(made - PIPELINES);
    ck_assert_uint_eq(drain_uses(), made + 2);
    ck_assert_uint_eq(spooled.objects[OBJECT_RENDER_PASS], 1);
    ck_assert(has_original("frag"));
}
END_TEST

static size_t batch_files(void)
{
    return test_find_files(getenv(SPOOL_VARIABLE), "").count - 1;
}

START_TEST(batches_keep_their_order_between_slots_and_files)
{
    enum { CALLS = 100 };
    start(PLENTY);
    for (int i = 0; i < CALLS; i++)
        use_layout(make_layout(make_sampler((float)i, NULL)));
    ck_assert_uint_eq(batch_files(), 0);
    spooled_take_slots(getenv(SPOOL_VARIABLE));
    make_compute(VALUE);
    use_layout(make_layout(make_sampler(CALLS, NULL)));
    ck_assert_uint_eq(batch_files(), 2 * PIPELINES);
    ck_assert_uint_eq(drain_uses(), (CALLS + 2) * PIPELINES);
    ck_assert_uint_eq(batch_files(), 0);
}
END_TEST

/* Several times around, in runs of many lengths. One that would pass the end becomes a file. */
START_TEST(slots_that_were_drained_are_used_again)
{
    enum { ROUNDS = 6, BATCHES = 40, STEP = 2600 };
    start(PLENTY);
    Spool *spool = spool_open(getenv(SPOOL_VARIABLE));
    uint32_t *code = test_alloc(BATCHES * STEP);
    for (uint32_t round = 1; round <= ROUNDS; round++) {
        code[0] = round;
        for (uint32_t size = STEP; size <= BATCHES * STEP; size += STEP) {
            SpoolEntry entry = {object_id(OBJECT_CODE, code, size), OBJECT_CODE, size, code};
            ck_assert(spool_add(spool, &entry, 1));
        }
        ck_assert_uint_le(batch_files(), 1);
        drain_uses();
        ck_assert_uint_eq(spooled.objects[OBJECT_CODE], round * BATCHES);
    }
    spool_close(spool);
}
END_TEST

START_TEST(the_keys_of_a_large_game_are_all_known)
{
    enum { KEYS = 300000 };
    start(PLENTY);
    Spool *spool = spool_open(getenv(SPOOL_VARIABLE));
    for (ObjectId id = 0; id < KEYS; id++)
        spool_learn(spool, spool_use_key(1, id));
    unsigned known[2] = {0};
    for (ObjectId id = 0; id < KEYS; id++) {
        known[0] += spool_knows(spool, spool_use_key(1, id));
        known[1] += spool_knows(spool, spool_use_key(2, id));
    }
    spool_close(spool);
    ck_assert_uint_eq(known[0], KEYS);
    ck_assert_uint_eq(known[1], 0);
}
END_TEST

START_TEST(a_limit_on_file_size_raises_no_signal)
{
    start(PLENTY);
    spooled_take_slots(getenv(SPOOL_VARIABLE));
    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){0, limit.rlim_max});
    make_compute(VALUE);
    setrlimit(RLIMIT_FSIZE, &limit);
    ck_assert_uint_eq(counted(TALLY_RECORD_DROPPED), PIPELINES);
    make_compute(VALUE);
    ck_assert_uint_eq(drain_uses(), PIPELINES);
}
END_TEST

static void make_by_identifier(void)
{
    Digest digest = shader_digest("small", ORIGINAL, 0);
    VkPipelineShaderStageModuleIdentifierCreateInfoEXT identifier = {
        VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_MODULE_IDENTIFIER_CREATE_INFO_EXT, NULL,
        sizeof digest, (const uint8_t *)&digest};
    Call *call = call_new(&app, COMPUTE + CHAINED, "small", VALUE);
    *call_stage_chain(call, 0) = *call_stage_chain(call, 1) = &identifier;
    make(call);
}

static const VkPhysicalDeviceShaderModuleIdentifierFeaturesEXT feature = {
    VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_MODULE_IDENTIFIER_FEATURES_EXT, NULL, VK_TRUE};

static void ask_for_identifier(bool of_module)
{
    VkShaderModuleIdentifierEXT asked = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_IDENTIFIER_EXT};
    Call *call = call_new(&app, COMPUTE, "small", VALUE);
    if (of_module)
        VK(&app, GetShaderModuleIdentifierEXT)(app.device, call->stages[0].module, &asked);
    else
        VK(&app, GetShaderModuleCreateInfoIdentifierEXT)
    (app.device, &call->sources[0].module, &asked);
    for (int i = 0; i < PIPELINES; i++)
        VK(&app, DestroyShaderModule)(app.device, call->stages[i].module, NULL);
    call_free(call);
}

START_TEST(an_identifier_stands_for_code_that_any_process_has_shown)
{
    start_with(PLENTY, &feature);
    make_by_identifier();
    ck_assert_uint_eq(counted(TALLY_RECORD_NO_CODE), PIPELINES);
    ck_assert_uint_eq(drain_uses(), 0);

    ask_for_identifier(_i == 0);
    launch(&feature);
    make_by_identifier();
    ck_assert_uint_eq(drain_uses(), PIPELINES);
    make(call_new(&app, COMPUTE, "small", VALUE));
    ck_assert_uint_eq(drain_uses(), PIPELINES);
    ck_assert_uint_eq(omitted(), PIPELINES);
}
END_TEST

/* As `spvcache run` does, but the spool is taught nothing yet. */
static void begin_launch(SpoolCollector *collector, const char *flatpak)
{
    ActiveLaunch active = {.launch.id = processes_new_id(), .folder = (char *)test_temp_dir()};
    setenv("XDG_RUNTIME_DIR", test_temp_dir(), 1);
    if (flatpak)
        shared_files_for_flatpak(active.launch.id, flatpak);
    snprintf(active.game.name, sizeof active.game.name, "game %d", (int)getpid());
    ck_assert(tally_file_create(&active.tally, active.launch.id));
    ck_assert(spools_create(&active) && collector_open(collector, &active.game, active.launch.id));
    launch(&feature);
}

/* The counts can still be read. */
static void end_launch(SpoolCollector *collector)
{
    collector_close(collector, true);
    ck_assert(!test_file_exists(getenv(SPOOL_VARIABLE)));
}

static void record_code_with_identifier(SpoolCollector *collector)
{
    begin_launch(collector, NULL);
    ask_for_identifier(true);
    make_compute(VALUE);
    end_launch(collector);
    tally_file_remove(collector->launch_id);
}

START_TEST(the_next_launch_knows_pipelines_and_code)
{
    SpoolCollector collector;
    record_code_with_identifier(&collector);
    begin_launch(&collector, NULL);
    collector_teach(&collector);
    make_compute(VALUE);
    spooled_read(&spooled, getenv(SPOOL_VARIABLE));
    ck_assert_uint_eq(spooled.environments, 1);
    ck_assert_uint_eq(spooled.faults + spooled.key_count, 1); /* that lacks its known device */
    end_launch(&collector);
    tally_file_remove(collector.launch_id);
}
END_TEST

START_TEST(identifiers_serve_and_are_kept_though_no_process_teaches_the_spool)
{
    SpoolCollector collector;
    record_code_with_identifier(&collector);
    for (int launches = 0; launches < 2; launches++) {
        begin_launch(&collector, NULL);
        make_by_identifier();
        end_launch(&collector);
        ck_assert_uint_eq(counted(TALLY_RECORDED), launches == 0 ? PIPELINES : 0);
        ck_assert_uint_eq(omitted() + counted(TALLY_RECORD_UNSAVED), 0);
        tally_file_remove(collector.launch_id);
    }
}
END_TEST

START_TEST(an_identifier_whose_code_has_left_the_recording_is_forgotten)
{
    SpoolCollector collector;
    record_code_with_identifier(&collector);
    char *folder = library_folder(&collector.game);
    ck_assert_int_eq(unlink(test_format("%s/" RECORDING_CURRENT_FILE, folder)), 0);
    free(folder);
    static const TallyCounter reasons[] = {TALLY_RECORD_UNSAVED, TALLY_RECORD_NO_CODE};
    for (int launches = 0; launches < 2; launches++) {
        begin_launch(&collector, NULL);
        make_by_identifier();
        end_launch(&collector);
        ck_assert_uint_eq(counted(reasons[launches]), PIPELINES);
        ck_assert_uint_eq(counted(TALLY_RECORDED), 0);
        tally_file_remove(collector.launch_id);
    }
}
END_TEST

static void add_again_unless_environment(void *spool, const SpoolEntry *entry)
{
    if (entry->type != SPOOL_ENVIRONMENT)
        ck_assert(spool_add(spool, entry, 1));
}

static void keep_nothing(void *spool)
{
    (void)spool;
}

/* Without one, its pipelines would be replayed outside the sandbox. */
START_TEST(a_device_in_flatpak_has_an_environment_even_if_the_game_gives_none)
{
    SpoolCollector collector;
    begin_launch(&collector, "org.example.Game");
    make_compute(VALUE);
    spool_drain(collector.spool,
                &(SpoolReader){add_again_unless_environment, keep_nothing, collector.spool});
    end_launch(&collector);
    ck_assert_uint_eq(counted(TALLY_RECORDED), PIPELINES);
    tally_file_remove(collector.launch_id);
    char *folder = library_folder(&collector.game);
    glob_t files = path_glob(folder, ENVIRONMENT_PREFIX "*");
    ck_assert_uint_eq(files.gl_pathc, 1);
    ck_assert_str_eq(test_read_file(files.gl_pathv[0]).data, ".flatpak=org.example.Game");
    globfree(&files);
    free(folder);
}
END_TEST

START_TEST(a_killed_game_keeps_what_it_had_made)
{
    enum { CALLS = 5 };
    start(PLENTY);
    pid_t game = fork();
    if (game == 0) {
        make_compute(0);
        spooled_take_slots(getenv(SPOOL_VARIABLE));
        for (uint32_t i = 1; i < CALLS; i++)
            make_compute(i * PIPELINES);
        raise(SIGKILL);
    }
    ck_assert_int_eq(test_wait(game), 128 + SIGKILL);
    /* As if one writer had been killed in the middle of its batch, and one at its start. */
    const char *folder = getenv(SPOOL_VARIABLE);
    ck_assert_int_eq(truncate(test_format("%s/%d", folder, CALLS * PIPELINES), 30), 0);
    ck_assert_int_eq(truncate(test_format("%s/%d", folder, CALLS * PIPELINES + 1), 0), 0);
    make(call_new(&app, GRAPHICS, NULL, VALUE));
    ck_assert_uint_eq(drain_uses(), CALLS * PIPELINES - 2 + PIPELINES);
}
END_TEST

enum { THREADS = 4, ROUNDS = 40 };
static atomic_int running = THREADS;

static void *make_many(void *unused)
{
    for (int i = 0; i < ROUNDS; i++)
        use_layout(make_layout(make_sampler((float)i, NULL)));
    running--;
    return unused;
}

START_TEST(threads_and_forks_record_while_the_spool_is_drained)
{
    driver.handles = HANDLES_REUSED;
    start(PLENTY);
    if (_i == 1)
        spooled_take_slots(getenv(SPOOL_VARIABLE));
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, make_many, NULL), 0);
    /* GCC 12's ASan has no fork handlers. A child that inherits the lock of a size class hangs in
     * its next such malloc, whoever calls it, so there the threads must end first. */
    while (TEST_SANITIZED && running > 0)
        drain_uses();
    for (int i = 0; TEST_SANITIZED && i < THREADS; i++)
        pthread_join(threads[i], NULL);
    unsigned forks = 0;
    do {
        pid_t child = fork();
        if (child == 0) {
            make_compute(forks * PIPELINES);
            _exit(0);
        }
        forks++;
        drain_uses();
        ck_assert_int_eq(test_wait(child), 0);
    } while (running > 0 && forks < ROUNDS);
    for (int i = 0; !TEST_SANITIZED && i < THREADS; i++)
        pthread_join(threads[i], NULL);
    ck_assert_uint_eq(drain_uses(), (ROUNDS + forks) * PIPELINES);
    ck_assert_uint_eq(omitted(), 0);
}
END_TEST

static _Atomic(VkPipelineLayout) latest_layout;

static void *replace_layouts(void *unused)
{
    for (int i = 0; running > 0; i++) {
        VkPipelineLayout layout = make_layout(make_sampler((float)i, NULL));
        latest_layout = layout;
        VK(&app, DestroyPipelineLayout)(app.device, layout, NULL);
    }
    return unused;
}

START_TEST(an_ignored_handle_may_be_destroyed_during_the_call)
{
    enum { LIBRARIES = 2000 };
    driver.handles = HANDLES_REUSED;
    start(PLENTY);
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, NULL, replace_layouts, NULL), 0);
    VkGraphicsPipelineLibraryCreateInfoEXT part = {
        VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT,
        .flags = VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT};
    for (int i = 0; i < LIBRARIES; i++) {
        VkPipeline library = make_graphics((VkGraphicsPipelineCreateInfo){
            .pNext = &part, VK_PIPELINE_CREATE_LIBRARY_BIT_KHR, .layout = latest_layout});
        VK(&app, DestroyPipeline)(app.device, library, NULL);
    }
    running = 0;
    pthread_join(thread, NULL);
    ck_assert_uint_gt(drain_uses(), 0);
    ck_assert_uint_eq(omitted(), 0);
}
END_TEST

START_TEST(a_32_bit_program_shares_the_spool_and_records_the_same)
{
    start(PLENTY);
    test_run_ok(TEST_ARGS(test_built("tests/mock-app32"),
                          test_built("lib32/libVkLayer_spvcache.so"), shader_folder,
                          test_format("%d", VALUE)));
    ck_assert_uint_eq(drain_uses(), 4 * PIPELINES);
    FOR_ROUTES (route, PIPELINE_ROUTES)
        make(call_new(&app, route, NULL, VALUE));
    ck_assert_uint_eq(drain_uses(), 4 * PIPELINES);
    ck_assert_uint_eq(spooled.repeats + omitted(), 0);
}
END_TEST

START_TEST(without_a_spool_nothing_more_is_hooked)
{
    ck_assert(app_function(&app, "vkCreateSampler") ==
              driver_device_function(NULL, "vkCreateSampler"));
    make_compute(VALUE);
    ck_assert_uint_eq(omitted(), 0);
}
END_TEST

START_TEST(a_spool_that_cannot_be_opened_drops_every_pipeline)
{
    setenv(SPOOL_VARIABLE, test_temp_dir(), 1);
    driver.lacks_cache_control = true;
    launch(NULL);
    use_layout(make_layout(make_sampler(0, NULL)));
    make(call_new(&app, SHADER_OBJECTS, NULL, VALUE));
    ck_assert_uint_eq(test_find_files(getenv(SPOOL_VARIABLE), "").count, 0);
    ck_assert_uint_eq(counted(TALLY_RECORD_DROPPED), PIPELINES + 1);
}
END_TEST

/* A sandbox can write to the folder that holds its spool. */
START_TEST(a_link_in_the_place_of_a_spool_is_not_followed)
{
    start(PLENTY);
    const char *link = test_temp_path("link");
    ck_assert_int_eq(symlink(test_format("%s", getenv(SPOOL_VARIABLE)), link), 0);
    ck_assert_ptr_null(spool_open(link));
}
END_TEST

TCase *recording_case(void)
{
    TCase *tcase = layer_case("recording");
    tcase_add_test(tcase, every_route_is_recorded_once_and_with_its_originals);
    tcase_add_test(tcase, shaders_that_are_not_linked_are_recorded_apart);
    tcase_add_test(tcase, the_device_is_the_programs_and_not_as_the_layer_amends_it);
    tcase_add_test(tcase, what_was_not_made_is_not_recorded);
    tcase_add_test(tcase, only_what_a_pipeline_needs_is_recorded_though_it_is_long_gone);
    tcase_add_test(tcase, code_beyond_what_the_layer_will_hold_is_spooled_at_once);
    tcase_add_test(tcase, an_unknown_structure_leaves_out_what_depends_on_it);
    tcase_add_test(tcase, a_full_spool_drops_a_library_and_its_link_until_later);
    tcase_add_test(tcase, batches_keep_their_order_between_slots_and_files);
    tcase_add_test(tcase, slots_that_were_drained_are_used_again);
    tcase_add_test(tcase, the_keys_of_a_large_game_are_all_known);
    tcase_add_test(tcase, a_limit_on_file_size_raises_no_signal);
    tcase_add_loop_test(tcase, an_identifier_stands_for_code_that_any_process_has_shown, 0, 2);
    tcase_add_test(tcase, the_next_launch_knows_pipelines_and_code);
    tcase_add_test(tcase, identifiers_serve_and_are_kept_though_no_process_teaches_the_spool);
    tcase_add_test(tcase, an_identifier_whose_code_has_left_the_recording_is_forgotten);
    tcase_add_test(tcase, a_device_in_flatpak_has_an_environment_even_if_the_game_gives_none);
    tcase_add_test(tcase, a_killed_game_keeps_what_it_had_made);
    tcase_add_loop_test(tcase, threads_and_forks_record_while_the_spool_is_drained, 0, 2);
    tcase_add_test(tcase, an_ignored_handle_may_be_destroyed_during_the_call);
    if (!TEST_SANITIZED)
        tcase_add_test(tcase, a_32_bit_program_shares_the_spool_and_records_the_same);
    tcase_add_test(tcase, without_a_spool_nothing_more_is_hooked);
    tcase_add_test(tcase, a_spool_that_cannot_be_opened_drops_every_pipeline);
    tcase_add_test(tcase, a_link_in_the_place_of_a_spool_is_not_followed);
    return tcase;
}
