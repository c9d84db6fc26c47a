#include "tests/replay/fixture.h"

#include "recording/encode.h"
#include "tools/common/alloc.h"
#include "tools/common/index.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

typedef struct Stored {
    Object object;
    ObjectFacts facts;
} Stored;

static Stored *stored;
static Index places;
static char *arguments[3];

static bool get(PipelineSource *unused, ObjectId id, Object *object)
{
    (void)unused;
    uint64_t place = 0;
    if (!index_find(&places, id, &place))
        return false;
    *object = stored[place].object;
    return true;
}

PipelineSource source = {.get = get};
WorkerOptions options;
ObjectId device;

static ObjectId store(Object object, ObjectFacts facts)
{
    size_t count = places.count;
    if (index_add(&places, object.id, count)) {
        object.bytes = memcpy(test_alloc(object.size), object.bytes, object.size);
        stored = alloc_room(stored, count, sizeof *stored);
        stored[count] = (Stored){object, facts};
    }
    return object.id;
}

ObjectId add_object(ObjectKind kind, const void *bytes, size_t size)
{
    return store((Object){object_id(kind, bytes, size), kind, (uint32_t)size, bytes},
                 (ObjectFacts){0});
}

ObjectId add_code(const char *shader)
{
    TestBytes code = test_read_file(test_built(test_format("tests/layer-shaders/%s.spv", shader)));
    return add_object(OBJECT_CODE, code.data, code.size);
}

static ObjectId id_of_handle(void *user, ObjectKind kind, uint64_t handle, ObjectFacts *facts)
{
    (void)user;
    (void)kind;
    uint64_t place = 0;
    if (index_find(&places, handle, &place))
        *facts = stored[place].facts;
    return handle;
}

static ObjectId id_of_code(void *user, const void *code, size_t size)
{
    (void)user;
    return add_object(OBJECT_CODE, code, size);
}

static const EncodeCallbacks callbacks = {.handle = id_of_handle, .code = id_of_code};

static ObjectId take(EncodeStatus status, Encoded *encoded)
{
    ck_assert_int_eq(status, ENCODE_OK);
    ObjectId id = store(encoded->object, encoded->facts);
    encoded_free(encoded);
    return id;
}

ObjectId add_info(const void *info)
{
    Encoded encoded;
    return take(encode_object(&encoded, info, &callbacks), &encoded);
}

ObjectId add_shader_object(const ShaderObjectInfo *info)
{
    Encoded encoded;
    return take(encode_shaders(&encoded, (const void *[]){info}, 1, &callbacks), &encoded);
}

ObjectId add_device(const VkDeviceCreateInfo *info)
{
    VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                     .apiVersion = VK_API_VERSION_1_3};
    VkInstanceCreateInfo instance = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                     .pApplicationInfo = &application, .enabledExtensionCount = 1,
                                     .ppEnabledExtensionNames = TEST_ARGS("VK_KHR_win32_surface")};
    Encoded first;
    Encoded second;
    ck_assert_int_eq(encode_instance(&first, &instance), ENCODE_OK);
    ObjectId id =
        take(encode_device(&second, first.object.bytes, first.object.size, info), &second);
    encoded_free(&first);
    return id;
}

ObjectId add_layout(VkDescriptorSetLayoutBinding binding)
{
    VkDescriptorSetLayout set = HANDLE(add_info(
        &(VkDescriptorSetLayoutCreateInfo){VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                           .bindingCount = 1, .pBindings = &binding}));
    return add_info(&(VkPipelineLayoutCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                                  .setLayoutCount = 1, .pSetLayouts = &set});
}

static VkPipelineShaderStageCreateInfo stage_of(VkShaderStageFlagBits stage, const char *shader,
                                                uint32_t constant)
{
    static const VkSpecializationMapEntry entry = {7, 0, sizeof constant};
    VkSpecializationInfo *constants = test_alloc(sizeof *constants + sizeof constant);
    *constants = (VkSpecializationInfo){1, &entry, sizeof constant,
                                        memcpy(constants + 1, &constant, sizeof constant)};
    return (VkPipelineShaderStageCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                             .stage = stage, .module = HANDLE(add_code(shader)),
                                             .pName = "main", .pSpecializationInfo = constants};
}

VkComputePipelineCreateInfo *new_compute(const char *shader, uint32_t constant)
{
    VkComputePipelineCreateInfo *info = test_alloc(sizeof *info);
    *info = (VkComputePipelineCreateInfo){
        VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = stage_of(VK_SHADER_STAGE_COMPUTE_BIT, shader, constant),
        .layout = HANDLE(add_layout(USUAL_BINDING))};
    return info;
}

#define STATE(name) VK_STRUCTURE_TYPE_PIPELINE_##name##_STATE_CREATE_INFO

Graphics *new_graphics(void)
{
    Graphics *g = test_alloc(sizeof *g);
    *g = (Graphics){
        .info = {VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO, &g->rendering, 0, 2, g->stages,
                 &g->vertices, &g->assembly, NULL, &g->viewports, &g->rasterization, &g->samples,
                 &g->depth, &g->blending, &g->dynamic, .layout = HANDLE(add_layout(USUAL_BINDING))},
        .stages = {stage_of(VK_SHADER_STAGE_VERTEX_BIT, "vert", 2),
                   stage_of(VK_SHADER_STAGE_FRAGMENT_BIT, "frag", 2)},
        .rendering = {VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO, .colorAttachmentCount = 1,
                      .pColorAttachmentFormats = &g->format},
        .format = VK_FORMAT_R8G8B8A8_UNORM,
        .attribute.format = VK_FORMAT_R32_SFLOAT,
        .vertices = {STATE(VERTEX_INPUT), NULL, 0, 1, &g->binding, 1, &g->attribute},
        .assembly = {STATE(INPUT_ASSEMBLY), .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST},
        .viewports = {STATE(VIEWPORT), .viewportCount = 1, .scissorCount = 1},
        .rasterization = {STATE(RASTERIZATION), .lineWidth = 1},
        .samples = {STATE(MULTISAMPLE), .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT},
        .depth = {.sType = STATE(DEPTH_STENCIL)},
        .blending = {STATE(COLOR_BLEND), .attachmentCount = 1, .pAttachments = &g->attachment},
        .states = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR},
        .dynamic = {STATE(DYNAMIC), .dynamicStateCount = 2, .pDynamicStates = g->states},
    };
    return g;
}

static void set_up(void)
{
    glob_t found;
    ck_assert_msg(glob("/usr/share/vulkan/icd.d/lvp_icd*.json", 0, NULL, &found) == 0,
                  "lavapipe is missing");
    setenv("VK_DRIVER_FILES", found.gl_pathv[found.gl_pathc - 1], 1);
    globfree(&found);
    setenv("XDG_DATA_DIRS", test_format("%s:/usr/share", test_built("share")), 1);
    setenv("MESA_SHADER_CACHE_DIR", test_temp_dir(), 1);
    setenv("SPVCACHE_DIR", test_temp_dir(), 1);
    setenv("SPVCACHE_SOCKET", test_temp_path("socket"), 1);
    setenv("SPVCACHE", "1", 1);
    arguments[0] = (char *)test_built("spvcache-replay");
    options.arguments = arguments;
    VkPhysicalDeviceRobustness2FeaturesEXT left_off = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ROBUSTNESS_2_FEATURES_EXT};
    device = add_device(&(VkDeviceCreateInfo){
        VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &left_off, .enabledExtensionCount = 1,
        .ppEnabledExtensionNames = TEST_ARGS(EVERY_EXTENSION)});
}

TCase *replay_case(const char *name)
{
    TCase *tcase = test_case(name);
    tcase_add_checked_fixture(tcase, set_up, NULL);
    return tcase;
}

void use_radv(void)
{
    test_prepare_for_radv();
    arguments[1] = arguments[0];
    arguments[0] = "build/mesa25/with-radv";
}

WorkerEvent await_event(Worker *worker, ReplayOutcome *outcome)
{
    WorkerEvent event = WORKER_NOTHING;
    while ((event = worker_step(worker, outcome)) == WORKER_NOTHING) {
        struct pollfd wait = worker_pollfd(worker);
        poll(&wait, 1, 1000);
    }
    return event;
}

ReplayOutcome expect(Worker *worker, ObjectId pipeline, ReplayResult result)
{
    ReplayOutcome outcome;
    worker_give(worker, &(Use){device, pipeline, .milliseconds = 0});
    WorkerEvent event = await_event(worker, &outcome);
    if (outcome.result != result ||
        event != (result >= REPLAY_CRASHED ? WORKER_DIED : WORKER_OUTCOME))
        ck_abort_msg("expected result %d, got %u in event %d: %s", result, outcome.result, event,
                     outcome.detail);
    return outcome;
}

void finish(Worker *worker)
{
    ReplayOutcome outcome = {0};
    worker_finish(worker);
    ck_assert_msg(await_event(worker, &outcome) == WORKER_FINISHED, "%s", outcome.detail);
    worker_close(worker);
}
