/* Compiles one pipeline in a process of its own, and reads the driver's statistics on it. */
#include "bench/driver/compiler.h"

#include "bench/driver/radv.h"
#include "bench/support/bench.h"

#include <string.h>
#include <unistd.h>

enum { MAX_STATISTICS = 64, DEADLINE_SECONDS = 200 };

static const char *const statistic_names[STATISTICS] = {
    [VECTOR_REGISTERS] = "VGPRs",
    [SCALAR_REGISTERS] = "SGPRs",
    [VECTOR_SPILLS] = "Spilled VGPRs",
    [SCALAR_SPILLS] = "Spilled SGPRs",
    [SCRATCH_BYTES] = "Scratch size",
    [CODE_BYTES] = "Code size",
    [WAVES] = "Subgroups per SIMD",
    [INSTRUCTIONS] = "Instructions",
    [CYCLES] = "Latency",
};

typedef struct Job {
    TestBytes original, code;
    Compilation result;
} Job;

static const Device *device;

/* A fragment shader's pipeline also holds the vertex shader that feeds it. */
static uint32_t find_executable(VkPipeline pipeline, VkShaderStageFlagBits stage)
{
    VkPipelineInfoKHR info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_INFO_KHR, .pipeline = pipeline};
    VkPipelineExecutablePropertiesKHR executables[2];
    uint32_t count = TEST_COUNT(executables);
    for (uint32_t i = 0; i < count; i++)
        executables[i] = (VkPipelineExecutablePropertiesKHR){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_PROPERTIES_KHR};
    RADV_FUNCTION(GetPipelineExecutablePropertiesKHR)(device->handle, &info, &count, executables);
    for (uint32_t i = 0; i < count; i++)
        if (executables[i].stages & stage)
            return i;
    bench_fail("the driver lists no executable for the shader's stage");
}

static void read_statistics(VkPipeline pipeline, VkShaderStageFlagBits stage, double *values)
{
    VkPipelineExecutableInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR,
        .pipeline = pipeline,
        .executableIndex = find_executable(pipeline, stage),
    };
    VkPipelineExecutableStatisticKHR offered[MAX_STATISTICS];
    uint32_t count = MAX_STATISTICS;
    for (uint32_t i = 0; i < count; i++)
        offered[i] = (VkPipelineExecutableStatisticKHR){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR};
    RADV_FUNCTION(GetPipelineExecutableStatisticsKHR)(device->handle, &info, &count, offered);
    for (Statistic wanted = 0; wanted < STATISTICS; wanted++) {
        uint32_t i = 0;
        while (i < count && strcmp(offered[i].name, statistic_names[wanted]) != 0)
            i++;
        if (i == count)
            bench_fail("the driver has no statistic named %s", statistic_names[wanted]);
        values[wanted] = (double)offered[i].value.u64;
    }
}

const char *compiler_open(void)
{
    device = radv_open();
    return device->properties.deviceName;
}

/* Frees nothing, since its process ends with it. */
static void run_job(void *data)
{
    Job *job = data;
    Compilation *result = &job->result;
    Recipe recipe = {0};
    Creation creation = {.flags = VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR};
    alarm(DEADLINE_SECONDS);
    result->done =
        radv_plan(&recipe, job->original, job->code, &(VerifyOptions){0}, result->reason) &&
        radv_create(&recipe, &creation, result->reason);
    result->seconds = creation.pipeline_seconds;
    if (result->done)
        read_statistics(creation.pipeline, recipe.plan.stage, result->statistics);
}

Compilation compiler_compile(TestBytes original, TestBytes code)
{
    Job job = {.original = original, .code = code};
    if (!bench_in_child(run_job, &job, sizeof job))
        return (Compilation){.reason = "the driver crashed or hung"};
    return job.result;
}
