/* The layer with failing calls: creation succeeds, and the driver gets code that is right. */
#include "tests/inject/inject.h"
#include "tests/layer/mock/call.h"

#include <stdlib.h>

enum { VALUE = 10 };

static const char *layer_path;
static Route route;
static Outcome usual; /* without a fault */

static Digest create_module(const App *app, const Code *code)
{
    VkShaderModuleCreateInfo info = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                     .codeSize = code->size, .pCode = code->words};
    VkShaderModule module = VK_NULL_HANDLE;
    EXPECT(VK(app, CreateShaderModule)(app->device, &info, NULL, &module) == VK_SUCCESS);
    Digest digest = driver_object((uint64_t)module).stages[0].code;
    VK(app, DestroyShaderModule)(app->device, module, NULL);
    return digest;
}

static void end(App *app)
{
    app_end(app);
    EXPECT(driver.live == 2); /* the instance and device that keep the layer loaded */
    fault_excuse_descriptor("fstat64");
}

static void run_module(void)
{
    static Code code;
    code_load(&code, "comp");
    Digest original = digest_of(code.words, code.size);
    App app = app_start(layer_path, NULL);
    fault_begin();
    Digest during = create_module(&app, &code);
    fault_end();
    Digest after = create_module(&app, &code);
    EXPECT(after != original);
    EXPECT(during == after || (during == original && fault_is_error()));
    end(&app);
}

static void make_call(const App *app, bool with_fault)
{
    Call *call = call_new(app, route, NULL, VALUE);
    if (with_fault)
        fault_begin();
    Outcome outcome = call_make(app, call);
    fault_end();
    EXPECT(outcome.result == VK_SUCCESS);
    for (uint32_t i = 0; i < call->stage_count; i++) {
        const Code *code = &call->sources[i].code;
        Digest untouched =
            route < CHAINED ? create_module(app, code) : digest_of(code->words, code->size);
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
                  {"a deferred call", RAY_DEFERRED},
                  {"shader objects", SHADER_OBJECTS}};
    setenv("SPVCACHE", "1", 1);
    setenv("SPVCACHE_SOCKET", socket_path, 1);
    setenv("SPVCACHE_TIMEOUT_MS", "60000", 1);
    unsetenv("SPVCACHE_DISABLE");
    unsetenv("SPVCACHE_ONLY");
    shader_folder = test_built("tests/layer-shaders");
    layer_path = test_built("libVkLayer_spvcache.so");
    App holder = app_start(layer_path, NULL);
    sweep(&(Scenario){"a module", run_module, "calloc malloc connect recvmsg", 30, 1});
    for (int i = 0; i < TEST_COUNT(routes); i++) {
        route = routes[i].route;
        Call *call = call_new(&holder, route, NULL, VALUE);
        usual = call_make(&holder, call);
        call_free(call);
        sweep(&(Scenario){routes[i].name, run_call, "calloc malloc sendmsg", 30, 2});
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
