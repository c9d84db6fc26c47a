#include "replay/device_features.h"

#include "recording/chain.h"
#include "recording/schema_names.h"
#include "replay/parent.h"

#include <stdlib.h>
#include <string.h>

#define CORE_TYPE VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2
#define CACHE_CONTROL "pipelineCreationCacheControl"

/* The Booleans of one structure. */
typedef struct Features {
    const Member *members;
    size_t count;
    char *base;
} Features;

static Features features_of(const void *link)
{
    const Structure *structure = schema_find(((const VkBaseInStructure *)link)->sType);
    char *base = (char *)link;
    if (structure->type == CORE_TYPE) {
        base += schema_members_of(structure)->offset;
        structure = &schema_structures[schema_members_of(structure)->target];
    }
    return (Features){schema_members_of(structure), structure->member_count, base};
}

static VkBool32 *value_of(Features features, size_t index)
{
    return (VkBool32 *)(features.base + features.members[index].offset);
}

/* NULL if the structure has none of that name. */
static VkBool32 *find_feature(const void *link, const char *name)
{
    Features features = features_of(link);
    for (size_t i = 0; i < features.count; i++)
        if (strcmp(schema_member_name(&features.members[i]), name) == 0)
            return value_of(features, i);
    return NULL;
}

static bool holds_features(const Structure *structure)
{
    if (!structure || structure->treatment != STRUCTURE_RECORDED)
        return false;
    const char *name = schema_structure_name(structure);
    return strncmp(name, "VkPhysicalDevice", strlen("VkPhysicalDevice")) == 0 &&
           strstr(name, "Features") && structure->type != NO_STRUCTURE_TYPE;
}

/* VkPhysicalDeviceVulkan12Features and the like, which repeat what other structures have. */
static bool is_of_version(const VkBaseOutStructure *link)
{
    return strstr(schema_structure_name(schema_find(link->sType)), "DeviceVulkan1") != NULL;
}

static VkBaseOutStructure *new_link(const Structure *structure, VkBaseOutStructure *next)
{
    VkBaseOutStructure *link = parent_checked(calloc(1, structure->size));
    *link = (VkBaseOutStructure){structure->type, next};
    return link;
}

/* The chain starts with VkPhysicalDeviceFeatures2. */
static VkBaseOutStructure *query(const Gpu *gpu, const Abilities *abilities)
{
    VkBaseOutStructure *chain = NULL;
    for (size_t i = 0; i < schema_structure_count; i++) {
        const Structure *structure = &schema_structures[i];
        if (structure->type != CORE_TYPE && holds_features(structure) &&
            abilities_meet(abilities, schema_structure_origins(structure)))
            chain = new_link(structure, chain);
    }
    chain = new_link(schema_find(CORE_TYPE), chain);
    GPU_FUNCTION(gpu, vkGetPhysicalDeviceFeatures2KHR)(gpu->physical, (void *)chain);
    return chain;
}

static void add_abilities(Abilities *abilities, const VkBaseOutStructure *link)
{
    for (; link; link = link->pNext) {
        Features features = features_of(link);
        for (size_t i = 0; i < features.count; i++)
            if (*value_of(features, i))
                abilities_add(abilities, schema_member_name(&features.members[i]));
    }
}

/* `wanted` is a structure of the same type, or NULL for none. */
static void keep_wanted(VkBaseOutStructure *link, const void *wanted, const FeatureWishes *wishes)
{
    Features has = features_of(link);
    for (size_t i = 0; i < has.count; i++) {
        const char *name = schema_member_name(&has.members[i]);
        bool is_free = (wishes->cache_control && strcmp(name, CACHE_CONTROL) == 0) ||
                       (wishes->enables_all && link->sType == CORE_TYPE &&
                        strcmp(name, "robustBufferAccess") != 0);
        if (!is_free && !(wanted && *value_of(features_of(wanted), i)))
            *value_of(has, i) = VK_FALSE;
    }
}

/* What the game left off in a structure of its own stays off in that of a version. */
static void keep_unless_left_off(VkBaseOutStructure *version, const void *game_chain)
{
    Features has = features_of(version);
    for (const VkBaseInStructure *link = game_chain; link; link = link->pNext) {
        if (link->sType == CORE_TYPE || !holds_features(schema_find(link->sType)))
            continue;
        for (size_t i = 0; i < has.count; i++) {
            const VkBool32 *wanted = find_feature(link, schema_member_name(&has.members[i]));
            if (wanted && !*wanted)
                *value_of(has, i) = VK_FALSE;
        }
    }
}

/* Vulkan forbids having both. An extension that no version took in may use the same names. */
static bool is_repeated(const VkBaseOutStructure *link, const void *chain)
{
    const Structure *structure = schema_find(link->sType);
    if (link->sType == CORE_TYPE || is_of_version(link) ||
        !strstr(schema_structure_origins(structure), "VK_VERSION"))
        return false;
    const char *name = schema_member_name(schema_members_of(structure));
    for (const VkBaseOutStructure *other = chain; other; other = other->pNext)
        if (holds_features(schema_find(other->sType)) && is_of_version(other) &&
            find_feature(other, name))
            return true;
    return false;
}

/* False if the structure is to be left out. */
static bool trim(VkBaseOutStructure *link, const void *chain, const FeatureWishes *wishes)
{
    const VkDeviceCreateInfo *game = wishes->game;
    const void *wanted = chain_find(game->pNext, link->sType);
    VkPhysicalDeviceFeatures2 plain = {.sType = CORE_TYPE};
    if (link->sType == CORE_TYPE && !wanted) {
        if (game->pEnabledFeatures)
            plain.features = *game->pEnabledFeatures;
        wanted = &plain;
    }
    if (wanted || !wishes->enables_all)
        keep_wanted(link, wanted, wishes);
    else if (is_of_version(link))
        keep_unless_left_off(link, game->pNext);
    if (wishes->enables_all)
        return !is_repeated(link, chain);
    return wanted || (wishes->cache_control && !is_of_version(link) &&
                      find_feature(link, CACHE_CONTROL) && !is_repeated(link, game->pNext));
}

VkBaseOutStructure *features_choose(const Gpu *gpu, const FeatureWishes *wishes,
                                    Abilities *abilities)
{
    VkBaseOutStructure *chain = query(gpu, abilities);
    if (!wishes->enables_all)
        add_abilities(abilities, chain);
    trim(chain, chain, wishes);
    for (VkBaseOutStructure **place = &chain->pNext; *place;) {
        VkBaseOutStructure *link = *place;
        if (trim(link, chain, wishes)) {
            place = &link->pNext;
        } else {
            *place = link->pNext;
            free(link);
        }
    }
    add_abilities(abilities, chain);
    return chain;
}

void features_free(VkBaseOutStructure *chain)
{
    while (chain) {
        VkBaseOutStructure *next = chain->pNext;
        free(chain);
        chain = next;
    }
}
