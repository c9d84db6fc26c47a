/*
 * Transforms a file of complex numbers with VkFFT, which writes and compiles its shaders as it
 * goes:  fft float|double WIDTH HEIGHT INPUT OUTPUT. Whatever it makes lives until exit.
 */
#define VKFFT_BACKEND 0
#include <err.h>
#include <glslang/Public/resource_limits_c.h>
#include <vkFFT.h>

/* After VkFFT, which needs the prototypes that these turn off. */
#include "tools/verify/device.h"
#include "tools/verify/verify.h"

#define MUST(call) must((int)(call), #call)

static void must(int result, const char *call)
{
    if (result != 0)
        errx(1, "%s gave %d", call, result);
}

static uint32_t host_memory_type(const Device *device, uint32_t allowed)
{
    const VkMemoryPropertyFlags wanted =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    for (uint32_t i = 0; i < device->memory.memoryTypeCount; i++)
        if ((allowed >> i & 1) && (device->memory.memoryTypes[i].propertyFlags & wanted) == wanted)
            return i;
    errx(1, "the device has no memory that the host can see");
}

static void *make_mapped_buffer(const Device *device, uint64_t size, VkBuffer *buffer)
{
    VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                               .size = size,
                               .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT};
    MUST(vkCreateBuffer(device->handle, &info, NULL, buffer));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device->handle, *buffer, &needs);
    VkMemoryAllocateInfo allocation = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                       .allocationSize = needs.size,
                                       .memoryTypeIndex =
                                           host_memory_type(device, needs.memoryTypeBits)};
    VkDeviceMemory memory;
    void *mapped;
    MUST(vkAllocateMemory(device->handle, &allocation, NULL, &memory));
    MUST(vkBindBufferMemory(device->handle, *buffer, memory, 0));
    MUST(vkMapMemory(device->handle, memory, 0, size, 0, &mapped));
    return mapped;
}

static void submit_transform(const Device *device, VkCommandPool pool, VkFFTApplication *fft)
{
    VkCommandBufferAllocateInfo allocation = {.sType =
                                                  VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                              .commandPool = pool,
                                              .commandBufferCount = 1};
    VkCommandBuffer commands;
    MUST(vkAllocateCommandBuffers(device->handle, &allocation, &commands));
    VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    MUST(vkBeginCommandBuffer(commands, &begin));
    VkFFTLaunchParams launch = {.commandBuffer = &commands};
    MUST(VkFFTAppend(fft, -1, &launch)); /* -1 is forward */
    MUST(vkEndCommandBuffer(commands));
    VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                           .commandBufferCount = 1,
                           .pCommandBuffers = &commands};
    MUST(vkQueueSubmit(device->queue, 1, &submit, VK_NULL_HANDLE));
    MUST(vkQueueWaitIdle(device->queue));
}

static void transform(Device *device, VkFFTConfiguration configuration)
{
    VkCommandPoolCreateInfo pool_info = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                         .queueFamilyIndex = device->queue_family};
    VkFenceCreateInfo fence_info = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    VkCommandPool pool;
    VkFence fence;
    MUST(vkCreateCommandPool(device->handle, &pool_info, NULL, &pool));
    MUST(vkCreateFence(device->handle, &fence_info, NULL, &fence));
    configuration.physicalDevice = &device->physical;
    configuration.device = &device->handle;
    configuration.queue = &device->queue;
    configuration.commandPool = &pool;
    configuration.fence = &fence;
    VkFFTApplication fft = {0};
    MUST(initializeVkFFT(&fft, configuration));
    submit_transform(device, pool, &fft);
    deleteVkFFT(&fft);
}

int main(int argc, char **argv)
{
    if (argc != 6)
        errx(2, "usage: fft float|double WIDTH HEIGHT INPUT OUTPUT");
    bool doubles = strcmp(argv[1], "double") == 0;
    uint64_t width = strtoull(argv[2], NULL, 10);
    uint64_t height = strtoull(argv[3], NULL, 10);
    uint64_t size = width * height * 2 * (doubles ? sizeof(double) : sizeof(float));

    static Device device;
    char reason[VERIFY_REASON_SIZE];
    if (!device_open(&device, reason))
        errx(1, "%s", reason);
    VkBuffer buffer;
    void *numbers = make_mapped_buffer(&device, size, &buffer);

    FILE *input = fopen(argv[4], "rb");
    if (!input || fread(numbers, size, 1, input) != 1 || fclose(input) != 0)
        errx(1, "cannot read %" PRIu64 " bytes from %s", size, argv[4]);
    transform(&device, (VkFFTConfiguration){.FFTdim = height > 1 ? 2 : 1,
                                            .size = {width, height, 1},
                                            .bufferSize = &size,
                                            .buffer = &buffer,
                                            .doublePrecision = doubles});
    FILE *output = fopen(argv[5], "wb");
    if (!output || fwrite(numbers, size, 1, output) != 1 || fclose(output) != 0)
        err(1, "%s", argv[5]);
    return 0;
}
