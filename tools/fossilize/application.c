/*
 * An archive lists no extensions, and only the features that change what drivers compile. Like
 * Fossilize's replayer, we enable all that the device has, but those features only as listed.
 */
#include "tools/fossilize/application.h"

#include "recording/object.h"
#include "tools/common/alloc.h"

#include <stdlib.h>

/* Newer than Debian 12's headers. */
enum { SHADER_OBJECT_FEATURES = 1000482000, MAINTENANCE_8_FEATURES = 1000574000 };

/* Fossilize records these if the program chained them, so what is not listed was off. */
static const uint32_t RECORDED_FEATURES[] = {
    VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ROBUSTNESS_2_FEATURES_EXT,
    VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_IMAGE_ROBUSTNESS_FEATURES,
    VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_ROBUSTNESS_FEATURES_EXT,
    VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FRAGMENT_SHADING_RATE_FEATURES_KHR,
    VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FRAGMENT_SHADING_RATE_ENUMS_FEATURES_NV,
    VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_FEATURES_EXT,
    VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_FEATURES_NV,
    VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DESCRIPTOR_BUFFER_FEATURES_EXT,
    VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PRIMITIVES_GENERATED_QUERY_FEATURES_EXT,
    VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_IMAGE_2D_VIEW_OF_3D_FEATURES_EXT,
    SHADER_OBJECT_FEATURES,
    MAINTENANCE_8_FEATURES,
};

/* What an engine is known to enable, for archives from before Fossilize recorded the structure. */
static const struct {
    const char *engine;
    uint32_t since_version;
    uint32_t type;
    const char *features[3];
    const char *if_robust[2]; /* these go with robustBufferAccess */
} ENGINE_FEATURES[] = {
    {"DXVK",
     0,
     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ROBUSTNESS_2_FEATURES_EXT,
     {"nullDescriptor"},
     {"robustBufferAccess2", "robustImageAccess2"}},
    {"vkd3d",
     0,
     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ROBUSTNESS_2_FEATURES_EXT,
     {"nullDescriptor"},
     {"robustBufferAccess2", "robustImageAccess2"}},
    {"vkd3d",
     0,
     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FRAGMENT_SHADING_RATE_FEATURES_KHR,
     {"pipelineFragmentShadingRate", "primitiveFragmentShadingRate",
      "attachmentFragmentShadingRate"},
     {NULL}},
    {"DXVK", VK_MAKE_VERSION(3, 0, 0), MAINTENANCE_8_FEATURES, {"maintenance8"}, {NULL}},
    {"vkd3d", VK_MAKE_VERSION(2, 14, 1), MAINTENANCE_8_FEATURES, {"maintenance8"}, {NULL}},
};

#define COUNT(array) (sizeof(array) / sizeof *(array))

static double number_at(const cJSON *object, const char *key)
{
    return cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(object, key));
}

static void turn_on(cJSON *structure, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count && names[i]; i++)
        alloc_checked(cJSON_AddNumberToObject(structure, names[i], VK_TRUE));
}

static cJSON *unlisted_features(uint32_t type, const VkApplicationInfo *info, bool is_robust)
{
    cJSON *structure = alloc_checked(cJSON_CreateObject());
    alloc_checked(cJSON_AddNumberToObject(structure, "sType", type));
    for (size_t i = 0; info->pEngineName && i < COUNT(ENGINE_FEATURES); i++) {
        if (ENGINE_FEATURES[i].type != type ||
            strcmp(ENGINE_FEATURES[i].engine, info->pEngineName) != 0 ||
            info->engineVersion < ENGINE_FEATURES[i].since_version)
            continue;
        turn_on(structure, ENGINE_FEATURES[i].features, COUNT(ENGINE_FEATURES[i].features));
        if (is_robust)
            turn_on(structure, ENGINE_FEATURES[i].if_robust, COUNT(ENGINE_FEATURES[i].if_robust));
    }
    return structure;
}

/* What is under the key, after adding an empty one if there was nothing. */
static cJSON *find_or_add(cJSON *object, const char *key, cJSON *add(cJSON *, const char *))
{
    cJSON *value = cJSON_GetObjectItemCaseSensitive(object, key);
    return value ? value : alloc_checked(add(object, key));
}

static void complete_features(cJSON *features, const VkApplicationInfo *info)
{
    cJSON *chain = find_or_add(features, "pNext", cJSON_AddArrayToObject);
    for (size_t i = 0; cJSON_IsArray(chain) && i < COUNT(RECORDED_FEATURES); i++) {
        const cJSON *link = chain->child;
        while (link && number_at(link, "sType") != RECORDED_FEATURES[i])
            link = link->next;
        if (!link)
            cJSON_AddItemToArray(chain,
                                 unlisted_features(RECORDED_FEATURES[i], info,
                                                   number_at(features, "robustBufferAccess") > 0));
    }
}

bool foz_read_application(FozReader *reader, cJSON *entry, FozApplication *application)
{
    static const char *const extensions[] = {EVERY_EXTENSION};
    cJSON *described = find_or_add(entry, "applicationInfo", cJSON_AddObjectToObject);
    cJSON *features = find_or_add(entry, "physicalDeviceFeatures", cJSON_AddObjectToObject);
    bool has_version = cJSON_HasObjectItem(described, "apiVersion");
    VkApplicationInfo *info =
        foz_read_structure(reader, described, VK_STRUCTURE_TYPE_APPLICATION_INFO);
    if (!info)
        return false;
    if (!has_version)
        info->apiVersion = VK_API_VERSION_1_3;
    if (cJSON_IsObject(features))
        complete_features(features, info);
    *application = (FozApplication){
        {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = info},
        {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
         .pNext =
             foz_read_structure(reader, features, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2),
         .enabledExtensionCount = 1,
         .ppEnabledExtensionNames = extensions},
    };
    return application->device.pNext != NULL;
}
