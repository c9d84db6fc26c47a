/*
 * A driver with faults. Files in the folder VK_LAYER_FAULTS say what happens to the compute
 * pipeline whose constant is N: crash-N, crash-once-N, hang-N, or hold-N, which writes its pid to
 * held-N and waits until hold-N is gone.
 */
#include "tests/support/programs/small_layer.h"

#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct Path {
    char text[PATH_MAX];
} Path;

static Path path_of(const char *fault, uint32_t value)
{
    Path path;
    snprintf(path.text, sizeof path.text, "%s/%s-%u", getenv("VK_LAYER_FAULTS"), fault, value);
    return path;
}

static bool has_fault(const char *fault, uint32_t value)
{
    return access(path_of(fault, value).text, F_OK) == 0;
}

static void note_process(const char *path)
{
    int fd = creat(path, 0600);
    dprintf(fd, "%d", (int)getpid());
    close(fd);
}

static VkResult create_pipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                                 const VkComputePipelineCreateInfo *infos,
                                 const VkAllocationCallbacks *allocator, VkPipeline *pipelines)
{
    uint32_t value = 0;
    if (infos->stage.pSpecializationInfo)
        memcpy(&value, infos->stage.pSpecializationInfo->pData, sizeof value);
    if (has_fault("crash", value) || unlink(path_of("crash-once", value).text) == 0)
        abort();
    if (has_fault("hold", value))
        note_process(path_of("held", value).text);
    if (has_fault("hang", value))
        pause();
    while (has_fault("hold", value))
        poll(NULL, 0, 10);
    return ((PFN_vkCreateComputePipelines)small_layer_next(device))(device, cache, count, infos,
                                                                    allocator, pipelines);
}

const LayerHook small_layer_hook = {"vkCreateComputePipelines",
                                    (PFN_vkVoidFunction)create_pipelines};
