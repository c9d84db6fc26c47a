/* Recording with failing calls: the game goes on, and what is lost is counted and made up for. */
#include "clients/lib/tally.h"
#include "tests/inject/inject.h"
#include "tests/support/mock/call.h"
#include "tests/support/spooled.h"

#include <stdlib.h>

static const char *layer_path;
static const char *folder;
static Tally *tally;

static VkPipelineLayout make_layout(const App *app)
{
    VkDescriptorSetLayoutCreateInfo set_info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO};
    VkDescriptorSetLayout set;
    EXPECT(!VK(app, CreateDescriptorSetLayout)(app->device, &set_info, NULL, &set));
    VkPipelineLayoutCreateInfo info = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                       .setLayoutCount = 1, .pSetLayouts = &set};
    VkPipelineLayout layout;
    EXPECT(!VK(app, CreatePipelineLayout)(app->device, &info, NULL, &layout));
    VK(app, DestroyDescriptorSetLayout)(app->device, set, NULL);
    return layout;
}

/* One pipeline has a module, and the other chained code. */
static void make_pipelines(const App *app, bool with_fault)
{
    Call *call = call_new(app, COMPUTE + CHAINED, NULL, 1);
    if (with_fault)
        fault_begin();
    VkShaderModule *module = &call->stages[0].module;
    EXPECT(!VK(app, CreateShaderModule)(app->device, &call->sources[0].module, NULL, module));
    call_stage(call, 0)->module = *module;
    call_stage(call, 0)->pNext = NULL;
    VkPipelineLayout layout = make_layout(app);
    call->infos.compute[0].layout = call->infos.compute[1].layout = layout;
    EXPECT(call_make(app, call).result == VK_SUCCESS);
    VK(app, DestroyPipelineLayout)(app->device, layout, NULL);
    fault_end();
    call_free(call);
}

static void run_launch(void)
{
    static Spooled spooled;
    spooled = (Spooled){0};
    tally->counters[TALLY_RECORD_DROPPED] = 0;
    EXPECT(spool_create(folder, 1 << 20) == 0);
    spooled_take_slots(folder);
    App app = app_start(layer_path, NULL);
    make_pipelines(&app, true);
    spooled_read(&spooled, folder);
    EXPECT(spooled.uses + tally->counters[TALLY_RECORD_DROPPED] == PIPELINES);
    EXPECT(spooled.uses == PIPELINES || fault_fired());
    make_pipelines(&app, false);
    spooled_read(&spooled, folder);
    EXPECT(spooled.uses == PIPELINES && spooled.faults == 0);
    app_end(&app);
    EXPECT(spool_remove(folder) == 0);
}

START_TEST(recording_survives_each_failed_call)
{
    const char *path = test_temp_path("tally");
    test_write_file(path, &(Tally){.version = TALLY_VERSION}, sizeof(Tally));
    tally = tally_open(path);
    folder = test_temp_path("spool");
    setenv(TALLY_VARIABLE, path, 1);
    setenv(SPOOL_VARIABLE, folder, 1);
    setenv("SPVCACHE", "1", 1);
    unsetenv("SPVCACHE_DISABLE");
    driver.lacks_cache_control = true; /* so no daemon is asked */
    shader_folder = test_built("tests/layer-shaders");
    layer_path = test_built("libVkLayer_spvcache.so");
    App holder = app_start(layer_path, NULL); /* keeps the layer loaded */
    sweep(&(Scenario){"recording", run_launch, "malloc realloc open writev", 30, 1});
    app_end(&holder);
}
END_TEST

TCase *recording_case(void)
{
    TCase *tcase = test_case("recording");
    tcase_add_test(tcase, recording_survives_each_failed_call);
    return tcase;
}
