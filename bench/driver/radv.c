/*
 * The verifier already derives a whole pipeline from a module. This uses those steps of its run,
 * on a device whose functions are replaced where they are not needed or have to be measured.
 */
#include "bench/driver/radv.h"

#include "bench/support/bench.h"
#include "tools/verify/execution.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

/* Vulkan's functions take no context, hence a global. */
static struct {
    Device device;
    Creation *creation;
    Failure failure;
    Arena arena;
} radv = {.arena.failure = &radv.failure};

static VkResult add_time(double *seconds, double start, VkResult result)
{
    *seconds += bench_now() - start;
    return result;
}

#define DEFINE_TIMED_PIPELINE(name, Kind)                                                          \
    static VkResult name(VkDevice device, VkPipelineCache cache, uint32_t count,                   \
                         const Vk##Kind##PipelineCreateInfo *info,                                 \
                         const VkAllocationCallbacks *allocator, VkPipeline *pipeline)             \
    {                                                                                              \
        Vk##Kind##PipelineCreateInfo flagged = *info;                                              \
        flagged.flags |= radv.creation->flags;                                                     \
        double start = bench_now();                                                                \
        return add_time(&radv.creation->pipeline_seconds, start,                                   \
                        radv.device.Create##Kind##Pipelines(device, cache, count, &flagged,        \
                                                            allocator, pipeline));                 \
    }

DEFINE_TIMED_PIPELINE(time_graphics_pipeline, Graphics)
DEFINE_TIMED_PIPELINE(time_compute_pipeline, Compute)

/* A pipeline needs neither a framebuffer nor descriptors. */
static VkResult skip_framebuffer(VkDevice device, const VkFramebufferCreateInfo *info,
                                 const VkAllocationCallbacks *allocator, VkFramebuffer *framebuffer)
{
    (void)device, (void)info, (void)allocator, (void)framebuffer;
    return VK_SUCCESS;
}

static VkResult refuse_pool(VkDevice device, const VkDescriptorPoolCreateInfo *info,
                            const VkAllocationCallbacks *allocator, VkDescriptorPool *pool)
{
    (void)device, (void)info, (void)allocator, (void)pool;
    return VK_ERROR_OUT_OF_DEVICE_MEMORY;
}

static void create_layout(Execution *run)
{
    /* The layout is made first, before the refused pool ends this step. */
    if (setjmp(radv.failure.jump) == 0)
        execution_create_descriptors(run);
}

static bool give_reason(char *reason)
{
    snprintf(reason, VERIFY_REASON_SIZE, "%s", radv.failure.message);
    return false;
}

PFN_vkVoidFunction radv_function(const char *name)
{
    PFN_vkGetInstanceProcAddr find = (PFN_vkGetInstanceProcAddr)dlsym(
        dlopen("libvulkan.so.1", RTLD_NOW), "vkGetInstanceProcAddr");
    return find(radv.device.instance, name);
}

/* Makes the device anew: with statistics, and without the bounds checks that games leave off. */
static void reopen_device(void)
{
    Device *device = &radv.device;
    const char *extensions[] = {VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME,
                                VK_EXT_TRANSFORM_FEEDBACK_EXTENSION_NAME};
    DeviceFeatures features = device->features;
    VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR statistics = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR,
        .pipelineExecutableInfo = VK_TRUE,
    };
    features.core.features.robustBufferAccess = features.v13.robustImageAccess = VK_FALSE;
    features.core.pNext = &features.v11;
    features.v11.pNext = &features.v12;
    features.v12.pNext = &features.v13;
    features.v13.pNext = &features.feedback;
    features.feedback.pNext = &statistics;
    VkDeviceQueueCreateInfo queue = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
        .queueFamilyIndex = device->queue_family,
        .queueCount = 1,
        .pQueuePriorities = &(float){1},
    };
    VkDeviceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = &features.core,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &queue,
        .enabledExtensionCount = COUNT_OF(extensions),
        .ppEnabledExtensionNames = extensions,
    };
    RADV_FUNCTION(DestroyDevice)(device->handle, NULL);
    if (device->CreateDevice(device->physical, &info, NULL, &device->handle) != VK_SUCCESS)
        bench_fail("the driver does not offer %s", extensions[0]);
}

const Device *radv_open(void)
{
    char reason[VERIFY_REASON_SIZE];
    setenv("RADV_DEBUG", "nocache", true); /* the one in memory */
    setenv("MESA_SHADER_CACHE_DISABLE", "true", true);
    /* Or the driver saves its own shaders there, and the next device makes more of them. */
    setenv("XDG_CACHE_HOME", "/dev/null", true);
    if (!device_open(&radv.device, reason))
        bench_fail("cannot open AMD's driver: %s", reason);
    reopen_device();
    return &radv.device;
}

bool radv_plan(Recipe *recipe, TestBytes original, TestBytes code, const VerifyOptions *options,
               char *reason)
{
    if (setjmp(radv.failure.jump))
        return give_reason(reason);
    plan_build(&recipe->plan, &(Memory){.arena = &radv.arena},
               reflect_module(&radv.arena, (VerifyModule){original.data, original.size}, options));
    recipe->code = shaders_prepare(
        reflect_module(&radv.arena, (VerifyModule){code.data, code.size}, options), &recipe->plan);
    return true;
}

bool radv_create(const Recipe *recipe, Creation *creation, char *reason)
{
    Device timed = radv.device;
    timed.CreateGraphicsPipelines = time_graphics_pipeline;
    timed.CreateComputePipelines = time_compute_pipeline;
    timed.CreateFramebuffer = skip_framebuffer;
    timed.CreateDescriptorPool = refuse_pool;
    Execution run = {.device = &timed, .plan = &recipe->plan, .arena = &radv.arena};
    radv.creation = creation;
    if (setjmp(radv.failure.jump))
        return give_reason(reason);
    device_check_support(&timed, run.plan, run.arena);
    create_layout(&run);
    if (!run.layout)
        return give_reason(reason);
    if (setjmp(radv.failure.jump))
        return give_reason(reason);
    execution_create_shader(&run, recipe->code, &run.shader);
    execution_create_pipeline(&run);
    creation->pipeline = run.pipeline;
    return true;
}
