#include "recording/encode.h"

#include "recording/chain.h"
#include "recording/ignored.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>

/* These say how the call should go, and not what is compiled. */
#define FLAGS_OF_THE_CALL                                                                          \
    (VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT |                                    \
     VK_PIPELINE_CREATE_EARLY_RETURN_ON_FAILURE_BIT | VK_PIPELINE_CREATE_DERIVATIVE_BIT |          \
     VK_PIPELINE_CREATE_DEFER_COMPILE_BIT_NV | PIPELINE_CAPTURES_BINARIES)

enum { MAX_NUMBER_BYTES = 10 };

typedef struct Encoder {
    Encoded *out;
    const EncodeCallbacks *callbacks;
    uint8_t *start, *next, *end;
    EncodeStatus status; /* the first failure; nothing is followed after it */
    PipelineState state;
} Encoder;

/* Stands in for a structure that is ignored. */
static const uint64_t zeros[32];

static void fail(Encoder *e, EncodeStatus status, uint32_t detail)
{
    if (e->status == ENCODE_OK) {
        e->status = status;
        e->out->detail = detail;
    }
}

static bool grow(Encoder *e, uint64_t more)
{
    size_t size = (size_t)(e->next - e->start);
    bool fits = more <= MAX_OBJECT_SIZE && size + more <= MAX_OBJECT_SIZE;
    size_t capacity = 2 * (size + (size_t)more);
    uint8_t *heap = fits ? realloc(e->out->heap, capacity) : NULL;
    if (!heap) {
        fail(e, ENCODE_TOO_LARGE, 0);
        return false;
    }
    if (!e->out->heap)
        memcpy(heap, e->out->room, size);
    e->start = e->out->heap = heap;
    e->next = heap + size;
    e->end = heap + capacity;
    return true;
}

static void put_bytes(Encoder *e, const void *bytes, uint64_t size)
{
    if ((size_t)(e->end - e->next) >= size || grow(e, size))
        e->next = mempcpy(e->next, bytes, (size_t)size);
}

static inline void put_number(Encoder *e, uint64_t value)
{
    if (e->end - e->next < MAX_NUMBER_BYTES && !grow(e, MAX_NUMBER_BYTES))
        return;
    uint8_t *next = e->next;
    for (; value >= 0x80; value >>= 7)
        *next++ = (uint8_t)(value | 0x80);
    *next++ = (uint8_t)value;
    e->next = next;
}

static void put_id(Encoder *e, ObjectId id)
{
    uint64_t little = htole64(id);
    put_bytes(e, &little, sizeof little);
}

static void put_string(Encoder *e, const Member *member, const char *text)
{
    if (text && member->rule == RULE_PROGRAM_NAME)
        text = program_name_without_path(text);
    size_t size = text ? strlen(text) : 0;
    put_number(e, text ? size + 1 : 0);
    if (text)
        put_bytes(e, text, size);
}

static ObjectId look_up(const Encoder *e, ObjectKind kind, uint64_t handle, ObjectFacts *facts)
{
    *facts = (ObjectFacts){0};
    return handle ? e->callbacks->handle(e->callbacks->user, kind, handle, facts) : 0;
}

/* For a stage without a module. */
static ObjectId chained_code(const Encoder *e, const void *stage)
{
    const EncodeCallbacks *c = e->callbacks;
    const VkShaderModuleCreateInfo *module =
        chain_find(chain_next(stage), VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
    const VkPipelineShaderStageModuleIdentifierCreateInfoEXT *named =
        chain_find(chain_next(stage),
                   VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_MODULE_IDENTIFIER_CREATE_INFO_EXT);
    if (module)
        return c->code(c->user, module->pCode, module->codeSize);
    if (named && named->identifierSize != 0 && c->identifier)
        return c->identifier(c->user, named->pIdentifier, named->identifierSize);
    return 0;
}

static void put_handle(Encoder *e, ObjectKind kind, uint64_t handle, const void *base, Need need)
{
    ObjectFacts facts;
    bool is_code = kind == OBJECT_CODE;
    ObjectId id = is_code && !handle ? chained_code(e, base) : look_up(e, kind, handle, &facts);
    if (!id && (handle || is_code) && need != NEED_IF_VALID)
        fail(e, ENCODE_UNKNOWN_OBJECT, kind);
    put_id(e, id);
}

static void put_code(Encoder *e, const ShaderObjectInfo *info)
{
    ObjectId id = e->callbacks->code(e->callbacks->user, info->pCode, info->codeSize);
    if (!id)
        fail(e, ENCODE_UNKNOWN_OBJECT, OBJECT_CODE);
    put_id(e, id);
}

static uint64_t canonical_number(const Member *member, uint64_t value, Need need)
{
    if (member->type == MEMBER_BOOL)
        return value != 0;
    if (member->rule == RULE_FLAGS || member->rule == RULE_FLAGS_2)
        return value & ~FLAGS_OF_THE_CALL;
    return need != NEED_IF_VALID || schema_is_valid(member, value) ? value : 0;
}

static void put_structure(Encoder *e, const Structure *structure, const void *base);

static void put_element(Encoder *e, const Structure *structure, const Member *member,
                        const void *base, const void *element, Need need)
{
    if (member->type == MEMBER_UNION) {
        member = schema_selected(structure, member, base);
        if (!member) {
            fail(e, ENCODE_UNKNOWN_STRUCTURE, structure->type);
            return;
        }
    }
    if (member->type == MEMBER_STRUCT)
        put_structure(e, &schema_structures[member->target], element);
    else if (member->type == MEMBER_STRING)
        put_string(e, member, *(const char *const *)element);
    else if (member->type == MEMBER_HANDLE)
        put_handle(e, member->target, schema_load(member, element), base, need);
    else if (member->type == MEMBER_CODE)
        put_code(e, base);
    else
        put_number(e, canonical_number(member, schema_load(member, element), need));
}

static void put_member(Encoder *e, const Structure *structure, const Member *member,
                       const void *base)
{
    Need need = member_has_conditions(member) ? member_need(&e->state, structure, member, base)
                                              : NEED_OPTIONAL;
    const char *elements =
        need == NEED_IGNORED ? (const char *)zeros : (const char *)base + member->offset;
    uint64_t count = member->count;
    if (member->shape != SHAPE_INLINE) {
        memcpy(&elements, elements, sizeof(void *));
        count = elements ? schema_length(structure, member, base) : 0;
        put_number(e, count != 0);
    }
    if (member->type == MEMBER_U8 && count != 0) {
        put_bytes(e, elements, count);
        return;
    }
    size_t step = count > 1 ? schema_element_size(member) : 0;
    for (uint64_t i = 0; i < count && e->status == ENCODE_OK; i++, elements += step)
        put_element(e, structure, member, base, elements, need);
}

static void put_members(Encoder *e, const Structure *structure, const void *base)
{
    const Member *member = schema_members_of(structure);
    for (const Member *end = member + structure->member_count; member < end; member++) {
        /* Most members are one plain word. */
        const unsigned words = 1U << MEMBER_U32 | 1U << MEMBER_I32 | 1U << MEMBER_FLOAT |
                               1U << MEMBER_BOOL | 1U << MEMBER_ENUM | 1U << MEMBER_BIT |
                               1U << MEMBER_FLAGS;
        if (words >> member->type & 1 && member->shape == SHAPE_INLINE && member->count == 1 &&
            member_is_as_given(&e->state, member)) {
            uint32_t word;
            memcpy(&word, (const char *)base + member->offset, sizeof word);
            put_number(e, member->type == MEMBER_BOOL ? word != 0 : word);
        } else if (member->type != MEMBER_OMITTED) {
            put_member(e, structure, member, base);
        }
    }
}

/* The first structure of the lowest type above `type`. */
static const void *next_by_type(const void *chain, uint32_t type)
{
    const void *lowest = NULL;
    for (const void *link = chain; link; link = chain_next(link)) {
        uint32_t own = structure_type(link);
        if (own > type && (!lowest || own < structure_type(lowest)))
            lowest = link;
    }
    return lowest;
}

/* A structure that is in a chain where it does not belong is left out, as drivers pass it by. */
static void put_chain(Encoder *e, const Structure *head, const void *chain)
{
    uint32_t type = 0;
    for (const void *link; e->status == ENCODE_OK && (link = next_by_type(chain, type));) {
        type = structure_type(link);
        if (type == VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO ||
            type == VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO)
            continue;
        const Structure *structure = schema_find(type);
        if (!structure || structure->treatment == STRUCTURE_REFUSED) {
            fail(e, ENCODE_UNKNOWN_STRUCTURE, type);
        } else if (schema_extends(structure, head) && !rule_ignores(&e->state, structure->rule)) {
            put_number(e, type);
            put_members(e, structure, link);
        }
    }
    put_number(e, 0);
}

/* The chain goes first: a structure that we do not know may change what the members mean. */
static void put_structure(Encoder *e, const Structure *structure, const void *base)
{
    if (structure->type != NO_STRUCTURE_TYPE)
        put_chain(e, structure, chain_next(base));
    if (e->status == ENCODE_OK)
        put_members(e, structure, base);
}

static void read_pipeline(Encoder *e, const void *info)
{
    const PipelineBinaries *binaries = chain_find(chain_next(info), TYPE_PIPELINE_BINARY_INFO);
    if (binaries && binaries->binaryCount != 0)
        fail(e, ENCODE_FROM_BINARY, 0);
    ObjectFacts render_pass = {0};
    ObjectFacts linked = {0};
    if (structure_type(info) == VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO) {
        const VkGraphicsPipelineCreateInfo *graphics = info;
        look_up(e, OBJECT_RENDER_PASS, (uint64_t)graphics->renderPass, &render_pass);
        const VkPipelineLibraryCreateInfoKHR *list =
            chain_find(graphics->pNext, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR);
        for (uint32_t i = 0; list && list->pLibraries && i < list->libraryCount; i++) {
            ObjectFacts library;
            if (!look_up(e, OBJECT_PIPELINE, (uint64_t)list->pLibraries[i], &library))
                fail(e, ENCODE_UNKNOWN_OBJECT, OBJECT_PIPELINE);
            facts_add_library(&linked, &library);
        }
    }
    if (e->status == ENCODE_OK && !pipeline_state_read(&e->state, info, &render_pass, &linked,
                                                       e->callbacks->reads_all_subsets))
        fail(e, ENCODE_UNKNOWN_STATE, e->state.unknown_state);
    e->out->facts = e->state.facts;
}

static void put_root(Encoder *e, uint32_t type, const void *info)
{
    put_number(e, type);
    if (e->status == ENCODE_OK)
        put_structure(e, schema_find(type), info);
}

static Encoder start(Encoded *out, const EncodeCallbacks *callbacks)
{
    memset(out, 0, offsetof(Encoded, room));
    return (Encoder){.out = out,
                     .callbacks = callbacks,
                     .start = out->room,
                     .next = out->room,
                     .end = out->room + sizeof out->room};
}

static EncodeStatus finish(Encoder *e, ObjectKind kind)
{
    size_t size = (size_t)(e->next - e->start);
    if (size > MAX_OBJECT_SIZE)
        fail(e, ENCODE_TOO_LARGE, 0);
    if (e->status == ENCODE_OK)
        e->out->object = (Object){object_id(kind, e->start, size), kind, (uint32_t)size, e->start};
    return e->status;
}

EncodeStatus encode_object(Encoded *out, const void *info, const EncodeCallbacks *callbacks)
{
    Encoder e = start(out, callbacks);
    ObjectKind kind = facts_kind_of(structure_type(info));
    if (kind == 0 || kind == OBJECT_DEVICE || kind == OBJECT_SHADERS)
        fail(&e, ENCODE_INVALID, structure_type(info));
    else if (kind == OBJECT_PIPELINE)
        read_pipeline(&e, info);
    else if (kind == OBJECT_RENDER_PASS && !facts_of_render_pass(info, &out->facts))
        fail(&e, ENCODE_TOO_LARGE, 0);
    put_root(&e, structure_type(info), info);
    return finish(&e, kind);
}

EncodeStatus encode_shaders(Encoded *out, const void *const *infos, uint32_t count,
                            const EncodeCallbacks *callbacks)
{
    Encoder e = start(out, callbacks);
    if (count == 0 || count > MAX_LINKED_SHADERS)
        fail(&e, ENCODE_INVALID, TYPE_SHADER_CREATE_INFO);
    for (uint32_t i = 0; i < count; i++) {
        const ShaderObjectInfo *info = infos[i];
        if (info->codeType != SHADER_CODE_TYPE_SPIRV)
            fail(&e, ENCODE_FROM_BINARY, 0);
        shader_state_read(&e.state);
        put_root(&e, TYPE_SHADER_CREATE_INFO, info);
    }
    return finish(&e, OBJECT_SHADERS);
}

EncodeStatus encode_instance(Encoded *out, const void *instance_info)
{
    Encoder e = start(out, NULL);
    put_root(&e, VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, instance_info);
    return finish(&e, OBJECT_DEVICE);
}

EncodeStatus encode_device(Encoded *out, const void *instance_bytes, size_t instance_size,
                           const void *device_info)
{
    Encoder e = start(out, NULL);
    put_bytes(&e, instance_bytes, instance_size);
    put_root(&e, VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, device_info);
    return finish(&e, OBJECT_DEVICE);
}

void encoded_free(Encoded *encoded)
{
    free(encoded->heap);
    encoded->heap = NULL;
}
