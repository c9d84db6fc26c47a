#include "bench/rig/timer/record.h"

#include <dlfcn.h>
#include <err.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#include <xxhash.h>

enum { MAX_EXECUTABLES = 16, MAX_STATISTICS = 64 };

static double seconds_on(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* The thread's clock takes a system call, so it is read outside the wall time. */
Clocks clocks_now(void)
{
    double thread = seconds_on(CLOCK_THREAD_CPUTIME_ID);
    return (Clocks){seconds_on(CLOCK_MONOTONIC), thread};
}

Clocks clocks_since(Clocks start, uint32_t count)
{
    double wall = seconds_on(CLOCK_MONOTONIC) - start.wall;
    return (Clocks){wall / count, (seconds_on(CLOCK_THREAD_CPUTIME_ID) - start.thread) / count};
}

bool record_wants_details(void)
{
    return getenv("RIG_DETAILS") != NULL;
}

/* The name of this library's file, which says whether it is the upper or the lower timer. */
static const char *library_name(void)
{
    Dl_info library;
    dladdr((void *)library_name, &library);
    return basename(library.dli_fname);
}

bool record_wants_compiles(void)
{
    return getenv("RIG_COMPILES") != NULL && strcmp(library_name(), "below.so") == 0;
}

const void *find_in_chain(const void *chain, VkStructureType type)
{
    const VkBaseInStructure *link = chain;
    while (link && link->sType != type)
        link = link->pNext;
    return link;
}

static void write_file(const char *name, const char *suffix, int flags, const void *data,
                       size_t size)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s%s", getenv("RIG_LOG"), name, suffix);
    int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC | flags, 0644);
    if (file < 0 || write(file, data, size) != (ssize_t)size)
        err(1, "cannot write %s", path);
    close(file);
}

void record_begin(Record *record, const char *call, Clocks spent)
{
    record->out = open_memstream(&record->text, &record->size);
    if (!record->out)
        err(1, "cannot record a call");
    fprintf(record->out, "{\"call\":\"%s\",\"wall_ns\":%.0f,\"thread_ns\":%.0f", call,
            spent.wall * 1e9, spent.thread * 1e9);
}

void record_handle(Record *record, const char *key, const void *handle)
{
    fprintf(record->out, ",\"%s\":%" PRIuPTR, key, (uintptr_t)handle);
}

void record_code(Record *record, const VkShaderModuleCreateInfo *info)
{
    XXH128_hash_t hash = XXH3_128bits(info->pCode, info->codeSize);
    char name[33];
    snprintf(name, sizeof name, "%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
    fprintf(record->out, ",\"code\":\"%s\"", name);
    if (record_wants_details())
        write_file(name, ".spv", 0, info->pCode, info->codeSize);
}

static void record_values(Record *record, const VkSpecializationInfo *values)
{
    fputs(",\"values\":{", record->out);
    for (uint32_t i = 0; values && i < values->mapEntryCount; i++) {
        VkSpecializationMapEntry entry = values->pMapEntries[i];
        uint64_t bits = 0;
        memcpy(&bits, (const char *)values->pData + entry.offset,
               entry.size < sizeof bits ? entry.size : sizeof bits);
        fprintf(record->out, "%s\"%u\":%" PRIu64, i ? "," : "", entry.constantID, bits);
    }
    fputs("}", record->out);
}

void record_stages(Record *record, const VkPipelineShaderStageCreateInfo *stages, uint32_t count)
{
    fputs(",\"stages\":[", record->out);
    for (uint32_t i = 0; i < count; i++) {
        const VkShaderModuleCreateInfo *chained =
            find_in_chain(stages[i].pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
        fprintf(record->out, "%s{\"stage\":%u", i ? "," : "", stages[i].stage);
        record_handle(record, "module", stages[i].module);
        if (chained)
            record_code(record, chained);
        record_values(record, stages[i].pSpecializationInfo);
        fputs("}", record->out);
    }
    fputs("]", record->out);
}

static void record_executable(Record *record, PFN_vkGetDeviceProcAddr find, VkDevice device,
                              const VkPipelineExecutableInfoKHR *executable)
{
    VkPipelineExecutableStatisticKHR figures[MAX_STATISTICS] = {0};
    uint32_t count = MAX_STATISTICS;
    for (uint32_t i = 0; i < count; i++)
        figures[i].sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR;
    ((PFN_vkGetPipelineExecutableStatisticsKHR)find(
        device, "vkGetPipelineExecutableStatisticsKHR"))(device, executable, &count, figures);
    for (uint32_t i = 0; i < count; i++)
        if (figures[i].format == VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR)
            fprintf(record->out, ",\"%s\":%" PRIu64, figures[i].name, figures[i].value.u64);
}

void record_statistics(Record *record, PFN_vkGetDeviceProcAddr find, VkDevice device,
                       VkPipeline pipeline)
{
    VkPipelineInfoKHR info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_INFO_KHR, .pipeline = pipeline};
    VkPipelineExecutablePropertiesKHR executables[MAX_EXECUTABLES] = {0};
    uint32_t count = MAX_EXECUTABLES;
    for (uint32_t i = 0; i < count; i++)
        executables[i].sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_PROPERTIES_KHR;
    ((PFN_vkGetPipelineExecutablePropertiesKHR)find(
        device, "vkGetPipelineExecutablePropertiesKHR"))(device, &info, &count, executables);

    fputs(",\"executables\":[", record->out);
    for (uint32_t i = 0; i < count; i++) {
        VkPipelineExecutableInfoKHR executable = {
            .sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR,
            .pipeline = pipeline,
            .executableIndex = i,
        };
        fprintf(record->out, "%s{\"stages\":%u", i ? "," : "", executables[i].stages);
        record_executable(record, find, device, &executable);
        fputs("}", record->out);
    }
    fputs("]", record->out);
}

/* One write, so that the lines of several threads do not mix. */
void record_end(Record *record)
{
    fputs("}\n", record->out);
    fclose(record->out);
    write_file(library_name(), ".log", O_APPEND, record->text, record->size);
    free(record->text);
}
