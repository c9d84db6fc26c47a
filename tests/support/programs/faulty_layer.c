/*
 * A driver with faults. Files in the folder VK_LAYER_FAULTS say what happens to the compute
 * pipeline whose constant is N: crash-N, crash-once-N, hang-N, or hold-N, which writes its pid to
 * held-N and waits until hold-N is gone. With spin-N it hangs busily,
 * with fill-N it takes memory and hangs, and with error-N it fails. With confined-N it fails unless
 * the process can reserve address space, and can neither gain privileges nor dump core.
 */
#include "tests/support/programs/small_layer.h"

#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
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

static bool can_map(size_t size, int flags)
{
    return mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | flags, -1, 0) !=
           MAP_FAILED;
}

static bool is_confined(void)
{
    return can_map(1 << 30, MAP_NORESERVE) && prctl(PR_GET_NO_NEW_PRIVS, 0L, 0L, 0L, 0L) == 1 &&
           prctl(PR_GET_DUMPABLE) == 0;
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
    if (has_fault("hang", value) || (has_fault("fill", value) && can_map(128 << 20, MAP_POPULATE)))
        pause();
    while (has_fault("spin", value))
        continue;
    if (has_fault("error", value) || (has_fault("confined", value) && !is_confined()))
        return VK_ERROR_UNKNOWN;
    while (has_fault("hold", value))
        poll(NULL, 0, 10);
    return ((PFN_vkCreateComputePipelines)small_layer_next(device))(device, cache, count, infos,
                                                                    allocator, pipelines);
}

const LayerHook small_layer_hook = {"vkCreateComputePipelines",
                                    (PFN_vkVoidFunction)create_pipelines};
