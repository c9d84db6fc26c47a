/*
 * The verifier already derives a whole pipeline from a module. This uses those steps of its run,
 * on a device whose functions are replaced where they need memory or have to be measured.
 */
#include "bench/driver/compiler.h"

#include "bench/support/bench.h"
#include "verify/execution.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_STATISTICS = 64, DEADLINE_SECONDS = 200 };

static const char *const statistic_names[STATISTICS] = {
    [VECTOR_REGISTERS] = "VGPRs",      [SCALAR_REGISTERS] = "SGPRs",
    [VECTOR_SPILLS] = "Spilled VGPRs", [SCALAR_SPILLS] = "Spilled SGPRs",
    [SCRATCH_BYTES] = "Scratch size",  [CODE_BYTES] = "Code size",
    [WAVES] = "Subgroups per SIMD",
};

typedef struct Job {
    TestBytes original, code;
    Plan plan;
    Compilation result;
} Job;

/* Vulkan's functions take no context, hence a global. */
static struct {
    Device device;
    PFN_vkGetPipelineExecutablePropertiesKHR list_executables;
    PFN_vkGetPipelineExecutableStatisticsKHR get_statistics;
    Job *job;
} compiler;

/* A fragment shader's pipeline also holds the vertex shader that feeds it. */
static uint32_t find_executable(VkPipeline pipeline)
{
    VkPipelineInfoKHR info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_INFO_KHR, .pipeline = pipeline};
    VkPipelineExecutablePropertiesKHR executables[2];
    uint32_t count = COUNT_OF(executables);
    for (uint32_t i = 0; i < count; i++)
        executables[i] = (VkPipelineExecutablePropertiesKHR){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_PROPERTIES_KHR};
    compiler.list_executables(compiler.device.handle, &info, &count, executables);
    for (uint32_t i = 0; i < count; i++)
        if (executables[i].stages & compiler.job->plan.stage)
            return i;
    bench_fail("the driver lists no executable for the shader's stage");
}

static void read_statistics(VkPipeline pipeline, double *values)
{
    VkPipelineExecutableInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR,
        .pipeline = pipeline,
        .executableIndex = find_executable(pipeline),
    };
    VkPipelineExecutableStatisticKHR offered[MAX_STATISTICS];
    uint32_t count = MAX_STATISTICS;
    for (uint32_t i = 0; i < count; i++)
        offered[i] = (VkPipelineExecutableStatisticKHR){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR};
    compiler.get_statistics(compiler.device.handle, &info, &count, offered);
    for (Statistic wanted = 0; wanted < STATISTICS; wanted++) {
        uint32_t i = 0;
        while (i < count && strcmp(offered[i].name, statistic_names[wanted]) != 0)
            i++;
        if (i == count)
            bench_fail("the driver has no statistic named %s", statistic_names[wanted]);
        values[wanted] = (double)offered[i].value.u64;
    }
}

static VkResult record(double start, VkResult result, const VkPipeline *pipeline)
{
    Compilation *compilation = &compiler.job->result;
    compilation->seconds = bench_now() - start;
    compilation->done = result == VK_SUCCESS;
    if (compilation->done)
        read_statistics(*pipeline, compilation->statistics);
    return result;
}

static VkResult measure_graphics_pipeline(VkDevice device, VkPipelineCache cache, uint32_t count,
                                          const VkGraphicsPipelineCreateInfo *info,
                                          const VkAllocationCallbacks *allocator,
                                          VkPipeline *pipeline)
{
    VkGraphicsPipelineCreateInfo capturing = *info;
    capturing.flags |= VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR;
    double start = bench_now();
    VkResult result = compiler.device.CreateGraphicsPipelines(device, cache, count, &capturing,
                                                              allocator, pipeline);
    return record(start, result, pipeline);
}

static bool measure_pipeline(Execution *run)
{
    VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .flags = VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR,
        .stage.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .stage.stage = run->plan->stage,
        .stage.module = run->shader,
        .stage.pName = run->plan->entry,
        .layout = run->layout,
    };
    if (run->plan->stage != VK_SHADER_STAGE_COMPUTE_BIT)
        return execution_create_graphics_pipeline(run, info.stage);
    double start = bench_now();
    VkResult result = compiler.device.CreateComputePipelines(compiler.device.handle, VK_NULL_HANDLE,
                                                             1, &info, NULL, &run->pipeline);
    return execution_check(run, "CreateComputePipelines", record(start, result, &run->pipeline));
}

/* The device has no memory, and a pipeline needs neither a framebuffer nor descriptors. */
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

static bool create_layout(Execution *run)
{
    /* The layout is made first, before the refused pool ends this step. */
    return execution_create_descriptors(run) || run->layout;
}

/* Makes the device anew: with statistics, and without the bounds checks that games leave off. */
static void reopen_with_statistics(Device *device)
{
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
    if (device->CreateDevice(device->physical, &info, NULL, &device->handle) != VK_SUCCESS)
        bench_fail("the driver does not offer %s", extensions[0]);
}

const char *compiler_open(const char *manifest)
{
    char reason[VERIFY_REASON_SIZE];
    if (access(manifest, R_OK) != 0)
        bench_fail("no %s: install mesa-vulkan-drivers, or set AMD_DRIVER", manifest);
    setenv("VK_DRIVER_FILES", manifest, true);
    setenv("RADV_FORCE_FAMILY", "navi21", true);
    setenv("MESA_SHADER_CACHE_DISABLE", "true", true);
    if (!device_open(&compiler.device, reason))
        bench_fail("cannot open AMD's driver: %s", reason);
    reopen_with_statistics(&compiler.device);

    PFN_vkGetDeviceProcAddr find =
        (PFN_vkGetDeviceProcAddr)dlsym(dlopen("libvulkan.so.1", RTLD_NOW), "vkGetDeviceProcAddr");
    compiler.list_executables = (PFN_vkGetPipelineExecutablePropertiesKHR)find(
        compiler.device.handle, "vkGetPipelineExecutablePropertiesKHR");
    compiler.get_statistics = (PFN_vkGetPipelineExecutableStatisticsKHR)find(
        compiler.device.handle, "vkGetPipelineExecutableStatisticsKHR");
    return compiler.device.properties.deviceName;
}

/* Frees nothing, since its process ends with it. */
static void run_job(void *data)
{
    Job *job = compiler.job = data;
    char *reason = job->result.reason;
    Device measured = compiler.device;
    measured.CreateGraphicsPipelines = measure_graphics_pipeline;
    measured.CreateFramebuffer = skip_framebuffer;
    measured.CreateDescriptorPool = refuse_pool;
    Execution run = {.device = &measured, .plan = &job->plan, .reason = reason};
    const VerifyOptions options = {0};
    Reflection original, module;
    Memory memory = {0};
    Words code = {0};
    alarm(DEADLINE_SECONDS);
    if (reflect_module(&original, (VerifyModule){job->original.data, job->original.size}, &options,
                       reason) &&
        plan_build(&job->plan, &memory, &original, reason) &&
        reflect_module(&module, (VerifyModule){job->code.data, job->code.size}, &options, reason) &&
        shaders_prepare(&code, &module, &job->plan, reason) &&
        device_supports(&measured, &job->plan, reason) && create_layout(&run) &&
        execution_create_shader(&run, &code, &run.shader))
        measure_pipeline(&run);
}

Compilation compiler_compile(TestBytes original, TestBytes code)
{
    Job job = {.original = original, .code = code};
    if (!bench_in_child(run_job, &job, sizeof job))
        return (Compilation){.reason = "the driver crashed or hung"};
    return job.result;
}
