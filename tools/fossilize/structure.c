/*
 * Fossilize's keys are the registry's member names, less the "p" of a pointer. It mostly leaves out
 * the count of an array, and lists a chain in one array "pNext". The other differences are at the
 * top of this file.
 */
#include "tools/fossilize/structure.h"

#include "recording/schema_names.h"

#include <ctype.h>
#include <float.h>
#include <stdio.h>
#include <vulkan/vulkan_core.h>

/* A JSON number above this may have been rounded by the parser. */
#define LARGEST_EXACT 9007199254740991.0

enum { KEY_SIZE = 96 };

static const char *key_of(const Member *member, char buffer[KEY_SIZE])
{
    static const char *const renamed[][2] = {
        {"pVertexBindingDescriptions", "bindings"},
        {"pVertexAttributeDescriptions", "attributes"},
        {"pDynamicStates", "dynamicState"},
    };
    const char *name = schema_member_name(member);
    if (name[0] != 'p' || !isupper((unsigned char)name[1]))
        return name;
    for (size_t i = 0; i < sizeof renamed / sizeof *renamed; i++)
        if (strcmp(name, renamed[i][0]) == 0)
            return renamed[i][1];
    snprintf(buffer, KEY_SIZE, "%c%s", tolower((unsigned char)name[1]), name + 2);
    return buffer;
}

/* Whether the members of the structures inside this one are written as if they were its own. */
static bool is_flattened(const Structure *structure)
{
    return structure->type == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2 ||
           strcmp(schema_structure_name(structure), "VkRect2D") == 0;
}

/* Whether it is written as the bare array that is its last member. */
static bool is_bare_array(const Structure *structure)
{
    return strcmp(schema_structure_name(structure), "VkMutableDescriptorTypeListEXT") == 0;
}

/* Whether it may be written as an array of its members' values. */
static bool is_tuple(const Structure *structure)
{
    return strcmp(schema_structure_name(structure), "VkComponentMapping") == 0;
}

static _Noreturn void give_up(FozReader *reader)
{
    longjmp(reader->failure.jump, 1);
}

static void require(FozReader *reader, bool condition, const char *name)
{
    if (!condition) {
        foz_field_refuse(name, &reader->problem);
        give_up(reader);
    }
}

void foz_name_unknown(FozReader *reader, uint32_t type)
{
    const char *name = schema_type_name(type);
    if (name)
        snprintf(reader->unknown, sizeof reader->unknown, "%s", name);
    else
        snprintf(reader->unknown, sizeof reader->unknown, "structure type %u", type);
}

/* The value under a key, or NULL. The key is blanked, so that those left over are the unknown. */
static cJSON *take(const cJSON *object, const char *key)
{
    cJSON *value = cJSON_GetObjectItemCaseSensitive(object, key);
    if (value)
        value->string[0] = '\0';
    return value;
}

/* Without a member that the table lacks, the pipeline would not be the one that was recorded. */
static void refuse_other_keys(FozReader *reader, const cJSON *object, const Structure *structure)
{
    for (const cJSON *value = object->child; value; value = value->next) {
        if (value->string[0] != '\0') {
            snprintf(reader->unknown, sizeof reader->unknown, "%s",
                     schema_structure_name(structure));
            give_up(reader);
        }
    }
}

static bool parse_number(const cJSON *json, const Member *member, uint64_t *bits)
{
    /* What is not a number reads as NaN, which is in no range. */
    double number = cJSON_GetNumberValue(json);
    if (member->type == MEMBER_FLOAT) {
        if (!(number >= -FLT_MAX && number <= FLT_MAX))
            return false;
        union {
            float value;
            uint32_t bits;
        } single = {(float)number};
        *bits = single.bits;
        return true;
    }
    size_t size = schema_element_size(member);
    bool is_signed = member->type == MEMBER_I32 || member->type == MEMBER_ENUM;
    double most = size < sizeof *bits ? (double)((1ULL << 8 * size) - 1) : LARGEST_EXACT;
    if (!(number >= (is_signed ? INT32_MIN : 0) && number <= most))
        return false;
    *bits = number < 0 ? (uint32_t)(int32_t)number : (uint64_t)number;
    return number == (double)(int64_t)number;
}

static void *copy(FozReader *reader, const void *bytes, size_t size)
{
    return memcpy(arena_alloc(&reader->arena, size), bytes, size);
}

static void read_structure(FozReader *reader, cJSON *json, const Structure *structure, void *base);

static void read_element(FozReader *reader, cJSON *json, const Member *member, void *element)
{
    const char *name = schema_member_name(member);
    uint64_t value = 0;
    if (member->type == MEMBER_STRUCT) {
        read_structure(reader, json, &schema_structures[member->target], element);
    } else if (member->type == MEMBER_STRING) {
        require(reader, cJSON_IsString(json), name);
        *(char **)element = copy(reader, json->valuestring, strlen(json->valuestring) + 1);
    } else {
        require(reader,
                member->type == MEMBER_HANDLE
                    ? foz_parse_hash(json, &value)
                    : member->type != MEMBER_CODE && parse_number(json, member, &value),
                name);
        schema_store(member, element, value);
    }
}

static void read_elements(FozReader *reader, const cJSON *array, const Member *member, char *next)
{
    for (cJSON *json = array->child; json; json = json->next, next += schema_element_size(member))
        read_element(reader, json, member, next);
}

/* The first array that is not empty gives a count that was left out. Others must agree with it. */
static void *read_array(FozReader *reader, const cJSON *json, const Structure *structure,
                        const Member *member, char *base)
{
    const char *name = schema_member_name(member);
    uint64_t length = schema_length(structure, member, base);
    if (member->type == MEMBER_U8 && cJSON_IsString(json)) {
        require(reader, foz_decode_base64(json->valuestring, length), name);
        return length > 0 ? copy(reader, json->valuestring, length) : NULL;
    }
    require(reader, cJSON_IsArray(json), name);
    size_t count = (size_t)cJSON_GetArraySize(json);
    if (count == 0)
        return NULL;
    const Member *counter = schema_members_of(structure) + member->length;
    if (length == 0 && member->shape == SHAPE_ARRAY)
        schema_store(counter, base + counter->offset, count);
    require(reader, schema_length(structure, member, base) == count, name);
    char *elements = arena_zeroed(&reader->arena, count * schema_element_size(member));
    read_elements(reader, json, member, elements);
    return elements;
}

static void read_member(FozReader *reader, cJSON *json, const Structure *structure,
                        const Member *member, char *base)
{
    char buffer[KEY_SIZE];
    char *place = base + member->offset;
    if (member->type == MEMBER_UNION) {
        const Member *selected = schema_selected(structure, member, base);
        cJSON *value = selected ? take(json, key_of(selected, buffer)) : NULL;
        require(reader, value, schema_member_name(member));
        read_member(reader, value, &schema_structures[member->target], selected, place);
    } else if (member->shape == SHAPE_POINTER) {
        *(void **)place = arena_zeroed(&reader->arena, schema_element_size(member));
        read_element(reader, json, member, *(void **)place);
    } else if (member->shape != SHAPE_INLINE) {
        *(void **)place = read_array(reader, json, structure, member, base);
    } else if (member->count == 1) {
        read_element(reader, json, member, place);
    } else {
        require(reader, cJSON_IsArray(json) && cJSON_GetArraySize(json) == member->count,
                schema_member_name(member));
        read_elements(reader, json, member, place);
    }
}

/* A member that is left out stays zero. */
static void read_members(FozReader *reader, const cJSON *object, const Structure *structure,
                         char *base)
{
    const Member *members = schema_members_of(structure);
    for (const Member *member = members; member < members + structure->member_count; member++) {
        char buffer[KEY_SIZE];
        cJSON *json = take(object, key_of(member, buffer));
        if (json && member->type != MEMBER_OMITTED)
            read_member(reader, json, structure, member, base);
        else if (member->type == MEMBER_STRUCT && is_flattened(structure))
            read_members(reader, object, &schema_structures[member->target], base + member->offset);
        else if (member->type == MEMBER_STRUCT && member->shape == SHAPE_INLINE)
            read_structure(reader, &(cJSON){.type = cJSON_Object},
                           &schema_structures[member->target], base + member->offset);
    }
}

/* NULL for a structure that has no bearing on what is compiled. */
static void *read_typed(FozReader *reader, cJSON *json, uint32_t type)
{
    const Structure *structure = type == NO_STRUCTURE_TYPE ? NULL : schema_find(type);
    if (!structure || structure->treatment == STRUCTURE_REFUSED) {
        foz_name_unknown(reader, type);
        give_up(reader);
    }
    if (structure->treatment == STRUCTURE_SKIPPED)
        return NULL;
    void *base = arena_zeroed(&reader->arena, structure->size);
    read_structure(reader, json, structure, base);
    return base;
}

static void read_chain(FozReader *reader, const cJSON *links, VkBaseOutStructure *last)
{
    require(reader, cJSON_IsArray(links), "pNext");
    for (cJSON *json = links->child; json; json = json->next) {
        uint32_t type = 0;
        if (!foz_field_number(json, "sType", &type, &reader->problem))
            give_up(reader);
        for (last->pNext = read_typed(reader, json, type); last->pNext;)
            last = last->pNext;
    }
}

static void read_from_array(FozReader *reader, cJSON *array, const Structure *structure, char *base)
{
    const Member *member = schema_members_of(structure);
    if (is_bare_array(structure)) {
        read_member(reader, array, structure, member + structure->member_count - 1, base);
        return;
    }
    require(reader, is_tuple(structure) && cJSON_GetArraySize(array) == structure->member_count,
            schema_structure_name(structure));
    for (cJSON *json = array->child; json; json = json->next)
        read_member(reader, json, structure, member++, base);
}

/* It recurses no deeper than the JSON, whose depth the parser bounds. */
static void read_structure(FozReader *reader, cJSON *json, const Structure *structure, void *base)
{
    if (cJSON_IsArray(json)) {
        read_from_array(reader, json, structure, base);
        return;
    }
    require(reader, cJSON_IsObject(json), schema_structure_name(structure));
    if (structure->type != NO_STRUCTURE_TYPE) {
        ((VkBaseOutStructure *)base)->sType = (VkStructureType)structure->type;
        take(json, "sType");
        const cJSON *links = take(json, "pNext");
        if (links)
            read_chain(reader, links, base);
    }
    read_members(reader, json, structure, base);
    refuse_other_keys(reader, json, structure);
}

void *foz_read_structure(FozReader *reader, cJSON *json, uint32_t type)
{
    if (setjmp(reader->failure.jump) == 0)
        return read_typed(reader, json, type);
    if (reader->failure.refused_bytes > 0)
        foz_fail(&reader->problem, FOZ_SYSTEM, "out of memory");
    reader->failure.refused_bytes = 0;
    return NULL;
}
