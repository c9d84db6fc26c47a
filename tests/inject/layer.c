/* The layer with failing calls: creation succeeds, and the driver gets code that is right. */
#include "tests/inject/inject.h"
#include "tests/support/mock/call.h"

#include <stdlib.h>

enum { VALUE = 10 };

static const char *layer_path;
static Route route;
static Outcome usual; /* without a fault */

static void end(App *app)
{
    app_end(app);
    EXPECT(driver.live == 2); /* the instance and device that keep the layer loaded */
    fault_excuse_descriptor("fstat64");
}

static void create_first_module_again(const App *app, Call *call)
{
    VkShaderModule *module = &call->stages[0].module;
    VK(app, DestroyShaderModule)(app->device, *module, NULL);
    EXPECT(!VK(app, CreateShaderModule)(app->device, &call->sources[0].module, NULL, module));
    call_stage(call, 0)->module = *module;
}

static void make_call(const App *app, bool with_fault)
{
    Call *call = call_new(app, route, NULL, VALUE);
    if (with_fault)
        fault_begin();
    if (route == COMPUTE)
        create_first_module_again(app, call);
    Outcome outcome = call_make(app, call);
    fault_end();
    EXPECT(outcome.result == VK_SUCCESS);
    for (uint32_t i = 0; i < call->stage_count; i++) {
        const Code *code = &call->sources[i].code;
        Digest untouched = digest_of(code->words, code->size);
        Digest seen = outcome.stages[i].code;
        EXPECT(usual.stages[i].code != untouched);
        EXPECT(seen == usual.stages[i].code ||
               (seen == untouched && with_fault && fault_is_error()));
        EXPECT(outcome.stages[i].value == VALUE + i);
    }
    call_free(call);
}

static void run_call(void)
{
    App app = app_start(layer_path, NULL);
    make_call(&app, true);
    make_call(&app, false);
    end(&app);
}

static void sweep_layer(const char *socket_path)
{
    static const struct {
        const char *name;
        Route route;
    } routes[] = {{"compute pipelines", COMPUTE},
                  {"chained code", GRAPHICS + CHAINED},
                  {"a deferred call", RAY_DEFERRED}};
    setenv("SPVCACHE", "1", 1);
    setenv("SPVCACHE_SOCKET", socket_path, 1);
    setenv("SPVCACHE_TIMEOUT_MS", "60000", 1);
    unsetenv("SPVCACHE_DISABLE");
    unsetenv("SPVCACHE_ONLY");
    shader_folder = test_built("tests/layer-shaders");
    layer_path = test_built("libVkLayer_spvcache.so");
    App holder = app_start(layer_path, NULL);
    for (int i = 0; i < TEST_COUNT(routes); i++) {
        route = routes[i].route;
        Call *call = call_new(&holder, route, NULL, VALUE);
        usual = call_make(&holder, call);
        call_free(call);
        sweep(
            &(Scenario){routes[i].name, run_call, "calloc malloc connect sendmsg recvmsg", 30, 2});
    }
    app_end(&holder);
}

START_TEST(layer_survives_each_failed_call)
{
    with_daemon(sweep_layer);
}
END_TEST

TCase *layer_case(void)
{
    TCase *tcase = test_case("layer");
    tcase_add_test(tcase, layer_survives_each_failed_call);
    return tcase;
}
