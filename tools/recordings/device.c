#include "tools/recordings/device.h"

#include "base/hash.h"
#include "recording/decode.h"
#include "tools/common/path.h"

#include <string.h>
#include <vulkan/vulkan_core.h>

static const char *without_folders(const char *name)
{
    return name ? path_name_on_any_system(name) : NULL;
}

/* `application` takes the place of the decoded one. Call decoded_free in any case. */
static bool decode_without_paths(const Object *device, Decoded *decoded,
                                 VkApplicationInfo *application)
{
    *application = (VkApplicationInfo){0};
    *decoded = (Decoded){0};
    if (device->kind != OBJECT_DEVICE || decode_object(decoded, device, NULL) != DECODE_OK)
        return false;
    VkInstanceCreateInfo *instance = decoded->instance_info;
    if (instance->pApplicationInfo) {
        *application = *instance->pApplicationInfo;
        application->pApplicationName = without_folders(application->pApplicationName);
        application->pEngineName = without_folders(application->pEngineName);
        instance->pApplicationInfo = application;
    }
    return true;
}

static uint64_t hash_name(uint64_t seed, const char *name)
{
    return hash_bytes(seed, name, name ? strlen(name) : 0);
}

bool device_application_key(const Object *device, uint64_t *key)
{
    Decoded decoded;
    VkApplicationInfo application;
    bool is_sound = decode_without_paths(device, &decoded, &application);
    *key = hash_name(hash_name(0, application.pApplicationName), application.pEngineName);
    decoded_free(&decoded);
    return is_sound;
}

static bool encode_both(const Decoded *decoded, Encoded *out)
{
    Encoded instance;
    bool is_done = encode_instance(&instance, decoded->instance_info) == ENCODE_OK;
    if (is_done) {
        is_done = encode_device(out, instance.object.bytes, instance.object.size, decoded->info) ==
                  ENCODE_OK;
        if (!is_done)
            encoded_free(out);
    }
    encoded_free(&instance);
    return is_done;
}

bool device_without_paths(const Object *device, Encoded *out)
{
    Decoded decoded;
    VkApplicationInfo application;
    bool is_done =
        decode_without_paths(device, &decoded, &application) && encode_both(&decoded, out);
    decoded_free(&decoded);
    return is_done;
}
