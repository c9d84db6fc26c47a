#include "clients/layer/chain.h"

#include "recording/schema.h"

#include <vulkan/vk_layer.h>

/* 0 for an unknown one. */
static size_t size_of(uint32_t type)
{
    if (type == VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO)
        return sizeof(VkLayerDeviceCreateInfo);
    const Structure *row = schema_find(type);
    return row ? row->size : 0;
}

bool chain_is_known(const Trace *trace, const void *chain)
{
    const VkBaseInStructure *link = chain;
    while (link && size_of(link->sType) != 0)
        link = link->pNext;
    if (link)
        trace_log(trace, "a call passes through untouched: structure type %u is unknown",
                  (unsigned)link->sType);
    return !link;
}

void *chain_edit(Scratch *scratch, const void **chain, uint32_t type)
{
    VkBaseInStructure head = {.pNext = *chain};
    for (VkBaseInStructure *last = &head; last->pNext;) {
        size_t size = size_of(last->pNext->sType);
        VkBaseInStructure *copy = size != 0 ? scratch_copy(scratch, last->pNext, size) : NULL;
        if (!copy)
            break;
        last->pNext = copy;
        last = copy;
        if (copy->sType == type) {
            *chain = head.pNext;
            return copy;
        }
    }
    return NULL;
}

bool chain_remove(Scratch *scratch, const void **chain, uint32_t type)
{
    if (!chain_find(*chain, type))
        return true;
    const VkBaseInStructure *unwanted = chain_edit(scratch, chain, type);
    if (!unwanted)
        return false;
    VkBaseInStructure head = {.pNext = *chain};
    VkBaseInStructure *before = &head;
    while (before->pNext != unwanted)
        before = (VkBaseInStructure *)before->pNext; /* a copy */
    before->pNext = unwanted->pNext;
    *chain = head.pNext;
    return true;
}
