#include "recording/decode.h"

#include "recording/chain.h"
#include "recording/consistency.h"
#include "recording/ignored.h"
#include "recording/schema_names.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DECODED_SIZE = 64 << 20, MAX_STRING = 4096 };

struct DecodedBlock {
    DecodedBlock *next;
    max_align_t data[];
};

/* A member that is null or zero, which only the whole create info can excuse. */
typedef struct Absent {
    struct Absent *next;
    const Structure *structure;
    const Member *member;
    const void *base;
} Absent;

typedef struct Decoder {
    Decoded *out;
    const DecodeCallbacks *callbacks;
    DependencyVisitor visit; /* in place of `callbacks->resolve` */
    const uint8_t *next, *end;
    size_t allocated;
    DecodeStatus status; /* the first failure; after it, numbers read as 0 */
    const Structure *structure;
    const Member *member;
    Absent *absent;
    ObjectFacts render_pass, linked;
} Decoder;

static void fail(Decoder *d, DecodeStatus status)
{
    if (d->status == DECODE_OK) {
        d->status = status;
        d->out->structure = d->structure;
        d->out->member = d->member;
    }
    d->next = d->end;
}

static void *allocate(Decoder *d, uint64_t count, size_t size)
{
    uint64_t total = sizeof(DecodedBlock) + count * size;
    bool fits = count <= MAX_DECODED_SIZE && total <= MAX_DECODED_SIZE - d->allocated;
    DecodedBlock *block = fits ? calloc(1, (size_t)total) : NULL;
    if (!block) {
        fail(d, DECODE_TOO_LARGE);
        return NULL;
    }
    d->allocated += (size_t)total;
    block->next = d->out->blocks;
    d->out->blocks = block;
    return block->data;
}

static bool has_bytes(Decoder *d, uint64_t size)
{
    if (size > (size_t)(d->end - d->next))
        fail(d, DECODE_MALFORMED);
    return d->status == DECODE_OK;
}

static void get_bytes(Decoder *d, void *bytes, uint64_t size)
{
    if (has_bytes(d, size)) {
        memcpy(bytes, d->next, (size_t)size);
        d->next += size;
    }
}

/* Only the shortest spelling is taken. */
static uint64_t get_number(Decoder *d, uint64_t max)
{
    uint64_t value = 0;
    for (unsigned shift = 0; has_bytes(d, 1); shift += 7) {
        uint8_t byte = *d->next++;
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (value > max || (shift != 0 && byte == 0) || (shift == 63 && byte > 1))
            fail(d, DECODE_MALFORMED);
        else if (byte < 0x80)
            return value;
    }
    return 0;
}

static void note_absent(Decoder *d, const void *base)
{
    if (d->member->optional)
        return;
    if (!member_has_conditions(d->member)) {
        fail(d, DECODE_MALFORMED);
        return;
    }
    Absent *absent = allocate(d, 1, sizeof *absent);
    if (absent) {
        *absent = (Absent){d->absent, d->structure, d->member, base};
        d->absent = absent;
    }
}

static void require(Decoder *d, const char *origins)
{
    const DecodeCallbacks *c = d->callbacks;
    if (origins[0] && c->supports && !c->supports(c->user, origins))
        fail(d, DECODE_UNSUPPORTED);
}

static void require_value(Decoder *d, const Member *member, uint64_t value)
{
    if (member->type == MEMBER_ENUM) {
        require(d, schema_enumerant_origins(schema_enumerant(member->target, (uint32_t)value)));
        return;
    }
    /* Stages that a device lacks may be named in a mask, as VK_SHADER_STAGE_ALL does. */
    if (member->type == MEMBER_BOOL || schema_is_stage_mask(member))
        return;
    for (; value != 0; value &= value - 1) {
        uint32_t bit = (uint32_t)__builtin_ctzll(value);
        require(d, schema_enumerant_origins(schema_enumerant(member->target, bit)));
    }
}

static void get_value(Decoder *d, const Member *member, const void *base, void *element)
{
    size_t size = member->type == MEMBER_SIZE ? 4 : schema_element_size(member);
    uint64_t value = get_number(d, UINT64_MAX >> (64 - 8 * size));
    schema_store(member, element, value);
    if (!schema_has_enumerants(member) || d->status != DECODE_OK)
        return;
    if (schema_is_valid(member, value))
        require_value(d, member, value);
    else if (value == 0)
        note_absent(d, base);
    else
        fail(d, member->type == MEMBER_BOOL ? DECODE_MALFORMED : DECODE_UNKNOWN);
}

static void get_string(Decoder *d, const Member *member, const char **element)
{
    size_t size = (size_t)get_number(d, MAX_STRING);
    if (size == 0) {
        if (!member->optional || member->shape != SHAPE_INLINE)
            fail(d, DECODE_MALFORMED);
        return;
    }
    char *text = allocate(d, size, 1);
    if (!text)
        return;
    get_bytes(d, text, size - 1);
    bool is_path = member->rule == RULE_PROGRAM_NAME && program_name_without_path(text) != text;
    if (strlen(text) != size - 1 || is_path)
        fail(d, DECODE_MALFORMED);
    *element = text;
}

/* False for the null handle, or after a failure. */
static bool get_dependency(Decoder *d, ObjectKind kind, bool as_code, Resolved *resolved)
{
    ObjectId id = 0;
    get_bytes(d, &id, sizeof id);
    id = le64toh(id);
    *resolved = (Resolved){0};
    if (id == 0)
        return false;
    const DecodeCallbacks *c = d->callbacks;
    bool is_found = d->visit ? d->visit(c->user, kind, id)
                             : c->resolve && c->resolve(c->user, kind, id, as_code, resolved) &&
                                   resolved->kind == kind;
    if (!is_found)
        fail(d, DECODE_MISSING);
    return is_found;
}

static void get_handle(Decoder *d, const Member *member, const void *base, void *element)
{
    Resolved resolved;
    if (!get_dependency(d, member->target, false, &resolved)) {
        if (member->shape == SHAPE_INLINE)
            note_absent(d, base);
        else if (member->target != OBJECT_SET_LAYOUT)
            fail(d, DECODE_MALFORMED);
        return;
    }
    schema_store(member, element, resolved.handle);
    if (member->target == OBJECT_RENDER_PASS)
        d->render_pass = resolved.facts;
    if (member->target == OBJECT_PIPELINE && !d->visit) {
        if (!resolved.facts.is_library)
            fail(d, DECODE_MALFORMED);
        facts_add_library(&d->linked, &resolved.facts);
    }
}

static void get_code(Decoder *d, ShaderObjectInfo *info)
{
    Resolved resolved;
    if (!get_dependency(d, OBJECT_CODE, true, &resolved))
        fail(d, DECODE_MALFORMED);
    info->pCode = resolved.code;
    info->codeSize = resolved.code_size;
}

static void get_structure(Decoder *d, const Structure *structure, void *base);

static void get_element(Decoder *d, const Structure *structure, const Member *member, void *base,
                        void *element)
{
    d->structure = structure;
    d->member = member;
    if (member->type == MEMBER_UNION)
        member = schema_selected(structure, member, base);
    if (!member)
        fail(d, DECODE_UNKNOWN);
    else if (member->type == MEMBER_STRUCT)
        get_structure(d, &schema_structures[member->target], element);
    else if (member->type == MEMBER_STRING)
        get_string(d, member, element);
    else if (member->type == MEMBER_HANDLE)
        get_handle(d, member, base, element);
    else if (member->type == MEMBER_CODE)
        get_code(d, base);
    else
        get_value(d, member, base, element);
}

/* Allocates what the member points to. NULL if that is nothing. */
static void *get_pointer(Decoder *d, const Member *member, void *base, uint64_t count)
{
    if (!get_number(d, count != 0)) {
        if (count != 0)
            note_absent(d, base);
        return NULL;
    }
    /* Each element takes a byte at least, so a count cannot claim memory that it does not fill. */
    void *elements = has_bytes(d, count) ? allocate(d, count, schema_element_size(member)) : NULL;
    memcpy((char *)base + member->offset, &elements, sizeof elements);
    return elements;
}

static void get_member(Decoder *d, const Structure *structure, const Member *member, void *base)
{
    d->structure = structure;
    d->member = member;
    uint64_t count = schema_length(structure, member, base);
    char *elements = member->shape == SHAPE_INLINE ? (char *)base + member->offset
                                                   : get_pointer(d, member, base, count);
    if (!elements || member->type == MEMBER_OMITTED)
        return;
    if (member->type == MEMBER_U8) {
        get_bytes(d, elements, count);
        return;
    }
    for (size_t i = 0; i < count && d->status == DECODE_OK; i++)
        get_element(d, structure, member, base, elements + i * schema_element_size(member));
}

static void get_members(Decoder *d, const Structure *structure, void *base)
{
    d->structure = structure;
    d->member = NULL;
    if (structure->type != NO_STRUCTURE_TYPE) {
        memcpy(base, &structure->type, sizeof structure->type);
        require(d, schema_structure_origins(structure));
    }
    for (unsigned i = 0; i < structure->member_count && d->status == DECODE_OK; i++)
        get_member(d, structure, &schema_members_of(structure)[i], base);
    d->structure = structure;
    d->member = NULL;
    if (d->status == DECODE_OK && structure->type != NO_STRUCTURE_TYPE && !is_consistent(base))
        fail(d, DECODE_MALFORMED);
}

/* Types must rise, which rules out duplicates. */
static void get_chain(Decoder *d, const Structure *head, void *base)
{
    uint32_t last = 0;
    for (uint32_t type; (type = (uint32_t)get_number(d, UINT32_MAX)) != 0; last = type) {
        const Structure *structure = schema_find(type);
        d->structure = structure ? structure : head;
        d->member = NULL;
        if (!structure || type <= last || !schema_extends(structure, head)) {
            fail(d, structure ? DECODE_MALFORMED : DECODE_UNKNOWN);
            return;
        }
        void *link = allocate(d, 1, structure->size);
        if (!link)
            return;
        memcpy((char *)base + offsetof(VkBaseInStructure, pNext), &link, sizeof link);
        get_members(d, structure, link);
        base = link;
    }
}

static void get_structure(Decoder *d, const Structure *structure, void *base)
{
    if (structure->type != NO_STRUCTURE_TYPE)
        get_chain(d, structure, base);
    get_members(d, structure, base);
}

static void *get_root(Decoder *d, ObjectKind kind, void *place)
{
    uint32_t type = (uint32_t)get_number(d, UINT32_MAX);
    if (facts_kind_of(type) != kind || kind == 0) {
        fail(d, DECODE_MALFORMED);
        return NULL;
    }
    const Structure *structure = schema_find(type);
    void *info = place ? place : allocate(d, 1, structure->size);
    if (info)
        get_structure(d, structure, info);
    return info;
}

static void get_device(Decoder *d)
{
    Decoded *out = d->out;
    out->instance_info = get_root(d, OBJECT_DEVICE, NULL);
    out->info = get_root(d, OBJECT_DEVICE, NULL);
    if (d->status == DECODE_OK &&
        (structure_type(out->instance_info) != VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO ||
         structure_type(out->info) != VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO))
        fail(d, DECODE_MALFORMED);
}

static void get_shaders(Decoder *d)
{
    ShaderObjectInfo *infos = allocate(d, MAX_LINKED_SHADERS, sizeof *infos);
    uint32_t count = 0;
    while (infos && count < MAX_LINKED_SHADERS && (count == 0 || d->next < d->end))
        get_root(d, OBJECT_SHADERS, &infos[count++]);
    d->out->info = infos;
    d->out->count = count;
}

/* The checks that need the whole object, and the facts of those that it names. */
static void check_whole(Decoder *d, ObjectKind kind)
{
    Decoded *out = d->out;
    PipelineState state = {0};
    if (kind == OBJECT_RENDER_PASS && !facts_of_render_pass(out->info, &out->facts))
        fail(d, DECODE_TOO_LARGE);
    if (kind == OBJECT_SHADERS)
        shader_state_read(&state);
    if (kind == OBJECT_PIPELINE) {
        if (d->visit)
            return;
        if (!pipeline_state_read(&state, out->info, &d->render_pass, &d->linked, true) ||
            !is_consistent_pipeline(out->info, &state, &d->render_pass))
            fail(d, DECODE_MALFORMED);
        out->facts = state.facts;
    }
    for (const Absent *a = d->absent; a; a = a->next) {
        d->structure = a->structure;
        d->member = a->member;
        if (member_need(&state, a->structure, a->member, a->base) == NEED_REQUIRED)
            fail(d, DECODE_MALFORMED);
    }
}

static DecodeStatus decode(Decoded *out, const Object *object, const DecodeCallbacks *callbacks,
                           DependencyVisitor visit)
{
    *out = (Decoded){.count = 1};
    if (object->size == 0 || object->size > MAX_OBJECT_SIZE)
        return object->size == 0 ? DECODE_MALFORMED : DECODE_TOO_LARGE;
    const uint8_t *bytes = object->bytes;
    Decoder d = {out, callbacks, visit, bytes, bytes + object->size, .status = DECODE_OK};
    if (object->kind == OBJECT_DEVICE)
        get_device(&d);
    else if (object->kind == OBJECT_SHADERS)
        get_shaders(&d);
    else
        out->info = get_root(&d, object->kind, NULL);
    if (d.next != d.end)
        fail(&d, DECODE_MALFORMED);
    if (d.status == DECODE_OK)
        check_whole(&d, object->kind);
    return d.status;
}

DecodeStatus decode_object(Decoded *out, const Object *object, const DecodeCallbacks *callbacks)
{
    return decode(out, object, callbacks ? callbacks : &(DecodeCallbacks){0}, NULL);
}

void decoded_free(Decoded *decoded)
{
    while (decoded->blocks) {
        DecodedBlock *block = decoded->blocks;
        decoded->blocks = block->next;
        free(block);
    }
}

DecodeStatus decode_dependencies(const Object *object, DependencyVisitor visit, void *user)
{
    if (object->kind == OBJECT_CODE)
        return DECODE_OK;
    Decoded decoded;
    DecodeStatus status = decode(&decoded, object, &(DecodeCallbacks){.user = user}, visit);
    decoded_free(&decoded);
    return status;
}
