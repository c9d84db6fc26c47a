#include "recording/schema.h"

#include "recording/object.h"
#include "recording/schema_indices.h"

#include <string.h>

/* 32-bit x86 aligns 64-bit numbers to 4 bytes, and other 32-bit processors to 8. */
#define FOR_THIS_ABI(x86, other_32, any_64)                                                        \
    (sizeof(void *) == 8 ? (any_64) : _Alignof(uint64_t) == 4 ? (x86) : (other_32))

const Structure schema_structures[] = {
#define STRUCTURE(name, type, sizes, count, treatment, rule, origins, ...)                         \
    {type,        FOR_THIS_ABI sizes, FIRST_##name, count, STRUCTURE_##treatment,                  \
     RULE_##rule, {__VA_ARGS__}},
#include "recording/registry.inc"
};
const size_t schema_structure_count = sizeof schema_structures / sizeof *schema_structures;

const Member schema_members[] = {
#define MEMBER(structure, name, offsets, type, target, shape, count, length, optional, rule, ...)  \
    {FOR_THIS_ABI offsets, target,     MEMBER_##type, SHAPE_##shape, count, length, optional,      \
     RULE_##rule,          __VA_ARGS__},
#include "recording/registry.inc"
};

/* Each enumeration's are together, by rising value. */
const Enumerant schema_enumerants[] = {
#define ENUMERANT(name, value, origins) {value},
#include "recording/registry.inc"
};

const Enumeration schema_enumerations[] = {
#define ENUMERATION(name, count) {FIRST_##name, count},
#include "recording/registry.inc"
};

/*
 * The row that starts with `key`, among sorted rows that start with a uint32_t.
 * Unlike in bsearch, no branch depends on the data.
 */
static inline const void *find_row(uint32_t key, const void *rows, size_t count, size_t size)
{
    const char *row = rows;
    for (; count > 1; count -= count / 2) {
        const char *middle = row + count / 2 * size;
        row = *(const uint32_t *)middle <= key ? middle : row;
    }
    return count == 1 && *(const uint32_t *)row == key ? row : NULL;
}

const Structure *schema_find(uint32_t type)
{
    if (type == NO_STRUCTURE_TYPE)
        return NULL;
    return find_row(type, schema_structures, schema_structure_count, sizeof(Structure));
}

bool schema_extends(const Structure *link, const Structure *head)
{
    for (size_t i = 0; i < sizeof link->extends / sizeof *link->extends; i++) {
        if (link->extends[i] == head - schema_structures + 1)
            return true;
    }
    return false;
}

size_t schema_element_size(const Member *member)
{
    switch (member->type) {
    case MEMBER_OMITTED:
        return 0;
    case MEMBER_U8:
        return 1;
    case MEMBER_U16:
        return 2;
    case MEMBER_U64:
    case MEMBER_FLAGS64:
    case MEMBER_HANDLE:
        return 8;
    case MEMBER_SIZE:
    case MEMBER_STRING:
    case MEMBER_CODE:
        return sizeof(void *);
    case MEMBER_STRUCT:
    case MEMBER_UNION:
        return schema_structures[member->target].size;
    default:
        return 4;
    }
}

typedef union Number {
    uint8_t u8;
    uint16_t u16;
    uint32_t u32;
    uint64_t u64;
} Number;

uint64_t schema_load(const Member *member, const void *element)
{
    Number n;
    switch (schema_element_size(member)) {
    case 1:
        return *(const uint8_t *)element;
    case 2:
        memcpy(&n, element, 2);
        return n.u16;
    case 4:
        memcpy(&n, element, 4);
        return n.u32;
    case 8:
        memcpy(&n, element, 8);
        return n.u64;
    default:
        return 0;
    }
}

void schema_store(const Member *member, void *element, uint64_t value)
{
    size_t size = schema_element_size(member);
    Number n = {.u64 = value};
    if (size == 1)
        n.u8 = (uint8_t)value;
    else if (size == 2)
        n.u16 = (uint16_t)value;
    else if (size == 4)
        n.u32 = (uint32_t)value;
    if (size <= sizeof n)
        memcpy(element, &n, size);
}

static uint64_t sibling_value(const Structure *structure, const Member *member, const void *base)
{
    const Member *sibling = &schema_members_of(structure)[member->length];
    return schema_load(sibling, (const char *)base + sibling->offset);
}

uint64_t schema_length(const Structure *structure, const Member *member, const void *base)
{
    if (member->shape == SHAPE_ARRAY)
        return sibling_value(structure, member, base);
    if (member->shape == SHAPE_SAMPLE_MASK)
        return sibling_value(structure, member, base) == 64 ? 2 : 1;
    return member->count;
}

const Member *schema_selected(const Structure *structure, const Member *member, const void *base)
{
    const Structure *choices = &schema_structures[member->target];
    uint64_t selector = sibling_value(structure, member, base);
    for (unsigned i = 0; i < choices->member_count; i++) {
        if (schema_members_of(choices)[i].length == selector)
            return &schema_members_of(choices)[i];
    }
    return NULL;
}

const Enumerant *schema_enumerant(uint16_t enumeration, uint32_t value)
{
    return find_row(value, &schema_enumerants[schema_enumerations[enumeration].first],
                    schema_enumerations[enumeration].count, sizeof(Enumerant));
}

unsigned schema_dynamic_state(uint32_t state)
{
    const Enumerant *found = schema_enumerant(INDEX_VkDynamicState, state);
    return found ? (unsigned)(found - &schema_enumerants[FIRST_VkDynamicState]) + 1 : 0;
}

bool schema_is_stage_mask(const Member *member)
{
    return member->type == MEMBER_FLAGS && member->target == INDEX_VkShaderStageFlagBits;
}

bool schema_is_valid(const Member *member, uint64_t value)
{
    if (!schema_has_enumerants(member))
        return true;
    if (member->type == MEMBER_BOOL)
        return value <= 1;
    if (member->type == MEMBER_ENUM)
        return value <= UINT32_MAX && schema_enumerant(member->target, (uint32_t)value);
    if (member->type == MEMBER_BIT && __builtin_popcountll(value) != 1)
        return false;
    if (schema_is_stage_mask(member))
        return value <= INT32_MAX;
    for (; value != 0; value &= value - 1) {
        if (!schema_enumerant(member->target, (uint32_t)__builtin_ctzll(value)))
            return false;
    }
    return true;
}
