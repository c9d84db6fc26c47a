#include "tests/support/made_objects.h"

#include "base/hash.h"
#include "recording/encode.h"
#include "tests/support/support.h"

#include <string.h>
#include <vulkan/vulkan_core.h>

static Object keep(EncodeStatus status, Encoded *encoded)
{
    if (status != ENCODE_OK)
        ck_abort_msg("cannot encode: status %d", status);
    Object object = encoded->object;
    object.bytes = memcpy(test_alloc(object.size), object.bytes, object.size);
    encoded_free(encoded);
    return object;
}

static ObjectId id_of_handle(void *user, ObjectKind kind, uint64_t handle, ObjectFacts *facts)
{
    (void)user;
    facts->is_library = kind == OBJECT_PIPELINE;
    return handle;
}

static Object encode(const void *info)
{
    Encoded encoded;
    return keep(encode_object(&encoded, info, &(EncodeCallbacks){.handle = id_of_handle}),
                &encoded);
}

Object made_device(const char *application, const char *extension)
{
    VkApplicationInfo names = {VK_STRUCTURE_TYPE_APPLICATION_INFO, .pApplicationName = application,
                               .pEngineName = "engine", .apiVersion = VK_API_VERSION_1_1};
    VkInstanceCreateInfo instance_info = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                          .pApplicationInfo = &names};
    VkDeviceCreateInfo device_info = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                      .enabledExtensionCount = extension != NULL,
                                      .ppEnabledExtensionNames = &extension};
    Encoded encoded;
    Object instance = keep(encode_instance(&encoded, &instance_info), &encoded);
    return keep(encode_device(&encoded, instance.bytes, instance.size, &device_info), &encoded);
}

Object made_layout(void)
{
    return encode(
        &(VkPipelineLayoutCreateInfo){.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO});
}

Object made_code(uint32_t number, uint32_t noise_words)
{
    const uint32_t start[] = {0x07230203, 0x10000, number, 1, 0, (1 + noise_words) << 16};
    uint32_t size = sizeof start + 4 * noise_words;
    uint32_t *words = memcpy(test_alloc(size), start, sizeof start);
    for (uint32_t i = 0; i < noise_words; i++)
        words[TEST_COUNT(start) + i] = (uint32_t)hash_bytes(number, &i, sizeof i);
    return (Object){object_id(OBJECT_CODE, words, size), OBJECT_CODE, size, words};
}

Object made_compute(ObjectId code, ObjectId layout)
{
    VkComputePipelineCreateInfo info = {
        VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT, .pName = "main"}};
    memcpy(&info.stage.module, &code, sizeof code);
    memcpy(&info.layout, &layout, sizeof layout);
    return encode(&info);
}

Object made_library(ObjectId linked)
{
    VkPipelineLibraryCreateInfoKHR link = {VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR,
                                           .libraryCount = linked != 0,
                                           .pLibraries = (const void *)&linked};
    return encode(&(VkGraphicsPipelineCreateInfo){VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                                  &link,
                                                  .flags = VK_PIPELINE_CREATE_LIBRARY_BIT_KHR});
}
