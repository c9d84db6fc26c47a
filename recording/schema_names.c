#include "recording/schema_names.h"

#include <string.h>

/* One block of text, and offsets into it: pointers would each need a relocation. */
static const struct Texts {
#define STRUCTURE(name, type, sizes, count, treatment, rule, origins, ...)                         \
    char name_##name[sizeof #name], origins_##name[sizeof(origins)];
#define MEMBER(structure, name, ...) char name_##structure##_##name[sizeof #name];
#define ENUMERATION(name, count) char name_##name[sizeof #name];
#define ENUMERANT(name, value, origins) char origins_##name[sizeof(origins)];
#define OTHER_STRUCTURE(name, type) char name_##name[sizeof #name];
#include "recording/registry.inc"
} texts = {
#define STRUCTURE(name, type, sizes, count, treatment, rule, origins, ...) #name, origins,
#define MEMBER(structure, name, ...) #name,
#define ENUMERATION(name, count) #name,
#define ENUMERANT(name, value, origins) origins,
#define OTHER_STRUCTURE(name, type) #name,
#include "recording/registry.inc"
};

#define AT(text) offsetof(struct Texts, text)

static const struct {
    uint32_t name, origins;
} structures[] = {
#define STRUCTURE(name, ...) {AT(name_##name), AT(origins_##name)},
#include "recording/registry.inc"
};

static const uint32_t members[] = {
#define MEMBER(structure, name, ...) AT(name_##structure##_##name),
#include "recording/registry.inc"
};

static const uint32_t enumerations[] = {
#define ENUMERATION(name, ...) AT(name_##name),
#include "recording/registry.inc"
};

static const uint32_t enumerants[] = {
#define ENUMERANT(name, ...) AT(origins_##name),
#include "recording/registry.inc"
};

static const struct {
    uint32_t type, name;
} others[] = {
#define OTHER_STRUCTURE(name, type) {type, AT(name_##name)},
#include "recording/registry.inc"
};

static const char *text_at(uint32_t offset)
{
    return (const char *)&texts + offset;
}

const char *schema_structure_name(const Structure *structure)
{
    return text_at(structures[structure - schema_structures].name);
}

const char *schema_member_name(const Member *member)
{
    return text_at(members[member - schema_members]);
}

const char *schema_enumeration_name(uint16_t enumeration)
{
    return text_at(enumerations[enumeration]);
}

const Structure *schema_named(const char *name)
{
    for (size_t i = 0; i < schema_structure_count; i++) {
        if (strcmp(text_at(structures[i].name), name) == 0)
            return &schema_structures[i];
    }
    return NULL;
}

const char *schema_type_name(uint32_t type)
{
    const Structure *structure = schema_find(type);
    if (structure)
        return schema_structure_name(structure);
    for (size_t i = 0; i < sizeof others / sizeof *others; i++) {
        if (others[i].type == type)
            return text_at(others[i].name);
    }
    return NULL;
}

const char *schema_structure_origins(const Structure *structure)
{
    return text_at(structures[structure - schema_structures].origins);
}

const char *schema_enumerant_origins(const Enumerant *enumerant)
{
    return text_at(enumerants[enumerant - schema_enumerants]);
}
