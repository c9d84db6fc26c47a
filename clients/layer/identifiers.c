/*
 * The driver may get our code for a shader at one time and the original at another, as when the
 * daemon goes away. So the first identifier given for a shader is given ever after. It names code
 * that computes the same, and a pipeline that the driver cannot find by it is compiled anew.
 *
 * A shader is known here by the driver's identifier for the original. That is what the application
 * would have trusted, whereas our own hash can collide.
 */
#include "clients/layer/identifiers.h"

#include "clients/layer/chain.h"
#include "clients/layer/hash.h"
#include "clients/layer/modules.h"

#include <stdlib.h>
#include <string.h>

typedef VkShaderModuleIdentifierEXT Identifier;

typedef struct FirstAnswer {
    RegistryEntry entry;
    Identifier original;
    Identifier given;
} FirstAnswer;

static Identifier ask_driver(const Device *device, const VkShaderModuleCreateInfo *info)
{
    Identifier identifier = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_IDENTIFIER_EXT};
    device->next.GetShaderModuleCreateInfoIdentifierEXT(device->handle, info, &identifier);
    return identifier;
}

static bool are_equal(const Identifier *a, const Identifier *b)
{
    return a->identifierSize == b->identifierSize &&
           memcmp(a->identifier, b->identifier, a->identifierSize) == 0;
}

/* `given` holds the driver's answer, which becomes the first if there is none yet. */
static void keep_to_first(Device *device, Identifier original, Identifier *given)
{
    uint64_t key = hash_bytes(0, original.identifier, original.identifierSize);
    const FirstAnswer *first = registry_find(&device->identifiers, key);
    FirstAnswer *ours = first ? NULL : malloc(sizeof *ours);
    if (ours) {
        *ours = (FirstAnswer){.original = original, .given = *given};
        first = registry_add(&device->identifiers, &ours->entry, key);
        if (first != ours)
            free(ours);
    }
    if (first && are_equal(&first->original, &original)) {
        given->identifierSize = first->given.identifierSize;
        memcpy(given->identifier, first->given.identifier, given->identifierSize);
    }
}

void identifiers_of_code(VkDevice handle, const VkShaderModuleCreateInfo *info,
                         Identifier *identifier)
{
    Device *device = state_device(handle);
    if (!chain_suits_shader(device->trace, info->pNext)) {
        device->next.GetShaderModuleCreateInfoIdentifierEXT(handle, info, identifier);
        return;
    }
    SpvcacheResult answer;
    VkShaderModuleCreateInfo ours = modules_optimize(device, info, &answer);
    device->next.GetShaderModuleCreateInfoIdentifierEXT(handle, &ours, identifier);
    bool is_optimized = answer.status == SPVCACHE_OPTIMIZED;
    spvcache_release(&answer);
    keep_to_first(device, is_optimized ? ask_driver(device, info) : *identifier, identifier);
}

void identifiers_of_module(VkDevice handle, VkShaderModule module, Identifier *identifier)
{
    Device *device = state_device(handle);
    device->next.GetShaderModuleIdentifierEXT(handle, module, identifier);
    const Module *record = registry_find(&device->modules, REGISTRY_KEY(module));
    if (!record || !record->is_understood)
        return;
    VkShaderModuleCreateInfo info = modules_info(record, record->original, record->size);
    keep_to_first(device, record->is_optimized ? ask_driver(device, &info) : *identifier,
                  identifier);
}
