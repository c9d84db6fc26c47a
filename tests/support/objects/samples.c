#include "tests/support/objects/samples.h"

#include "recording/chain.h"
#include "recording/schema_names.h"
#include "tests/support/rng.h"

#include <stdlib.h>

static ObjectFacts facts_of(ObjectKind kind, uint64_t handle)
{
    if (kind == OBJECT_RENDER_PASS)
        return (ObjectFacts){.color_subpasses = 1, .depth_subpasses = 1, .subpass_count = 2};
    bool has_shaders = handle == LIBRARY_THAT_DISCARDS || handle == LIBRARY_WITH_MESH_SHADER;
    return (ObjectFacts){
        .is_library = handle != NOT_A_LIBRARY,
        .subsets = has_shaders ? VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT : 0,
        .has_vertex_shader = handle == LIBRARY_THAT_DISCARDS,
        .discards = handle == LIBRARY_THAT_DISCARDS};
}

static ObjectId id_of_handle(void *user, ObjectKind kind, uint64_t handle, ObjectFacts *facts)
{
    (void)user;
    *facts = facts_of(kind, handle);
    return handle < UNKNOWN_HANDLE ? handle : 0;
}

static ObjectId id_of_code(void *user, const void *code, size_t size)
{
    (void)user;
    return size == 4 ? *(const uint32_t *)code : 0;
}

static ObjectId id_of_identifier(void *user, const uint8_t *identifier, size_t size)
{
    (void)user;
    return size == 1 ? identifier[0] : 0;
}

static bool resolve(void *user, ObjectKind kind, ObjectId id, bool as_code, Resolved *out)
{
    (void)user;
    static uint32_t words[256];
    words[id % 256] = id % 256;
    *out = (Resolved){kind, facts_of(kind, id), id, &words[id % 256], 4};
    return id < (as_code ? 256 : UNKNOWN_HANDLE);
}

const EncodeCallbacks sample_encoding = {NULL, id_of_handle, id_of_code, id_of_identifier, false};
const DecodeCallbacks sample_decoding = {.resolve = resolve};

/* Every array has this many elements, so that the counts of different structures agree. */
enum { LENGTH = 2 };

typedef struct Sampler {
    Rng rng;
    uint8_t filler;
    uint32_t root;
    unsigned stages;
} Sampler;

static void *allocate(const Sampler *s, size_t size)
{
    static void *blocks; /* so that they are not leaks */
    void **block = malloc(sizeof(max_align_t) + size);
    if (!block)
        abort();
    *block = blocks;
    blocks = block;
    return memset((char *)block + sizeof(max_align_t), s->filler, size);
}

static bool is_length(const Structure *structure, const Member *member)
{
    const Member *members = schema_members_of(structure);
    for (unsigned i = 0; i < structure->member_count; i++) {
        if (members[i].shape == SHAPE_ARRAY && &members[members[i].length] == member)
            return true;
    }
    return false;
}

static bool is_index(const char *name)
{
    static const char *const parts[] = {"ttachment", "ubpass", "Shader", "offset", "size"};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        if (strstr(name, parts[i]))
            return true;
    }
    return false;
}

static uint32_t any_enumerant(Sampler *s, const Member *member)
{
    const Enumeration *enumeration = &schema_enumerations[member->target];
    return schema_enumerants[enumeration->first + rng_below(&s->rng, enumeration->count)].value;
}

static uint64_t next_stage(Sampler *s)
{
    if (s->root == VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO)
        return VK_SHADER_STAGE_COMPUTE_BIT;
    if (s->stages++ == 0)
        return VK_SHADER_STAGE_VERTEX_BIT;
    return rng_one_in(&s->rng, 2) ? VK_SHADER_STAGE_FRAGMENT_BIT
                                  : VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT;
}

static uint64_t any_number(Sampler *s, const Structure *structure, const Member *member)
{
    const char *name = schema_member_name(member);
    if (is_length(structure, member))
        return LENGTH;
    if (strcmp(name, "stage") == 0)
        return next_stage(s);
    if (strcmp(name, "codeType") == 0)
        return SHADER_CODE_TYPE_SPIRV;
    if (member->rule == RULE_RENDER_PASS && rng_one_in(&s->rng, 2))
        return 0;
    if (member->type == MEMBER_HANDLE)
        return FIRST_PLAIN_HANDLE + (uint64_t)rng_below(&s->rng, 100);
    if (member->type == MEMBER_ENUM)
        return any_enumerant(s, member);
    if (member->type == MEMBER_BOOL || (!schema_has_enumerants(member) && is_index(name)))
        return rng_one_in(&s->rng, 2);
    if (!schema_has_enumerants(member))
        return rng_bits(&s->rng) >> (member->type == MEMBER_SIZE ? 32 : 0);
    uint64_t bits = 0;
    int count = member->type == MEMBER_BIT ? 1 : rng_below(&s->rng, 6);
    for (int i = 0; i < count && schema_enumerations[member->target].count != 0; i++)
        bits |= UINT64_C(1) << any_enumerant(s, member);
    return bits;
}

static void fill(Sampler *s, const Structure *structure, void *base);

static void fill_element(Sampler *s, const Structure *structure, const Member *member, void *base,
                         void *element)
{
    static const uint32_t code = 77;
    if (member->type == MEMBER_UNION)
        member = schema_selected(structure, member, base);
    if (member->type == MEMBER_STRUCT) {
        fill(s, &schema_structures[member->target], element);
    } else if (member->type == MEMBER_STRING) {
        *(const char **)element = &"VK_KHR_some_name"[rng_below(&s->rng, 8)];
    } else if (member->type == MEMBER_CODE) {
        ((ShaderObjectInfo *)base)->pCode = &code;
        ((ShaderObjectInfo *)base)->codeSize = sizeof code;
    } else if (member->type != MEMBER_OMITTED) {
        schema_store(member, element, any_number(s, structure, member));
    }
}

static void fill_members(Sampler *s, const Structure *structure, void *base)
{
    for (unsigned m = 0; m < structure->member_count; m++) {
        const Member *member = &schema_members_of(structure)[m];
        size_t count = (size_t)schema_length(structure, member, base);
        size_t size = schema_element_size(member);
        char *elements = (char *)base + member->offset;
        if (member->shape != SHAPE_INLINE)
            elements = *(char **)elements = allocate(s, count * size);
        for (size_t i = 0; i < count; i++)
            fill_element(s, structure, member, base, elements + i * size);
    }
}

/* The chain comes out by falling type, which is not the order of the format. */
static void fill(Sampler *s, const Structure *structure, void *base)
{
    void *chain = NULL;
    for (size_t i = 0; i < schema_structure_count; i++) {
        const Structure *link = &schema_structures[i];
        if (schema_extends(link, structure) && rng_one_in(&s->rng, 3)) {
            VkBaseOutStructure start = {link->type, chain};
            chain = memcpy(allocate(s, link->size), &start, sizeof start);
            fill_members(s, link, chain);
        }
    }
    if (structure->type != NO_STRUCTURE_TYPE)
        memcpy(base, &(VkBaseOutStructure){structure->type, chain}, sizeof(VkBaseOutStructure));
    fill_members(s, structure, base);
}

static void *make_roots(Sampler *s, uint32_t type, uint32_t count)
{
    const Structure *structure = schema_find(type);
    char *infos = allocate(s, (size_t)count * structure->size);
    for (size_t i = 0; i < count; i++)
        fill(s, structure, infos + i * structure->size);
    return infos;
}

Decoded sample_make(unsigned seed, uint8_t filler)
{
    uint32_t roots[32];
    unsigned count = 0;
    for (size_t i = 0; i < schema_structure_count; i++) {
        uint32_t type = schema_structures[i].type;
        if (facts_kind_of(type) && type != VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO)
            roots[count++] = type;
    }
    /* Graphics pipelines have by far the most to meet. */
    Sampler s = {{seed}, filler, VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO, 0};
    if (seed % 2 && count != 0)
        s.root = roots[seed / 2 % count];
    Decoded sample = {.count = s.root == TYPE_SHADER_CREATE_INFO ? LENGTH : 1};
    sample.info = make_roots(&s, s.root, sample.count);
    if (s.root == VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO)
        sample.instance_info = make_roots(&s, VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, 1);
    return sample;
}

EncodeStatus sample_encode(Encoded *out, const Decoded *sample)
{
    if (structure_type(sample->info) == TYPE_SHADER_CREATE_INFO) {
        const void *infos[MAX_LINKED_SHADERS];
        for (uint32_t i = 0; i < sample->count; i++)
            infos[i] = (const ShaderObjectInfo *)sample->info + i;
        return encode_shaders(out, infos, sample->count, &sample_encoding);
    }
    if (!sample->instance_info)
        return encode_object(out, sample->info, &sample_encoding);
    Encoded instance;
    encode_instance(&instance, sample->instance_info);
    EncodeStatus status =
        encode_device(out, instance.object.bytes, instance.object.size, sample->info);
    encoded_free(&instance);
    return status;
}
