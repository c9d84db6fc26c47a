/*
 * replay [[ID=BITS]... FILE]... makes and uses a pipeline of each module, with those specialization
 * values and the state that `verify` derives. It prints "made" or "refused" for each.
 */
#include "tools/verify/execution.h"

#include <dlfcn.h>
#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static VerifyModule map_file(const char *path)
{
    int file = open(path, O_RDONLY);
    size_t size = (size_t)lseek(file, 0, SEEK_END);
    void *code = mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0);
    if (code == MAP_FAILED)
        errx(1, "cannot read %s, or it is empty", path);
    close(file);
    return (VerifyModule){code, size};
}

static bool replay(const Device *device, const char *path, const VerifyOptions *options)
{
    static Plan plan;
    static Failure failure;
    static Arena arena = {.failure = &failure};
    arena_reset(&arena);
    if (setjmp(failure.jump))
        return false;
    const Reflection *module = reflect_module(&arena, map_file(path), options);
    Memory memory = {.arena = &arena};
    plan_build(&plan, &memory, module);
    char reason[VERIFY_REASON_SIZE];
    return execution_run(device, &plan, shaders_prepare(module, &plan), &memory, NULL, reason);
}

int main(int argc, char **argv)
{
    static Device device;
    char reason[VERIFY_REASON_SIZE];
    if (!device_open(&device, reason))
        errx(1, "%s", reason);
    VerifyConstant constants[argc];
    VerifyOptions options = {.constants = constants};
    for (int i = 1; i < argc; i++) {
        char *end;
        uint32_t id = (uint32_t)strtoul(argv[i], &end, 10);
        if (*end == '=') {
            constants[options.constant_count++] = (VerifyConstant){id, strtoull(end + 1, NULL, 0)};
            continue;
        }
        puts(replay(&device, argv[i], &options) ? "made" : "refused");
        fflush(stdout);
        options.constant_count = 0;
    }

    /* The driver finishes writing its cache as the instance goes. */
    PFN_vkGetInstanceProcAddr find = (PFN_vkGetInstanceProcAddr)dlsym(
        dlopen("libvulkan.so.1", RTLD_NOW), "vkGetInstanceProcAddr");
    ((PFN_vkDestroyDevice)find(device.instance, "vkDestroyDevice"))(device.handle, NULL);
    ((PFN_vkDestroyInstance)find(device.instance, "vkDestroyInstance"))(device.instance, NULL);
    return 0;
}
