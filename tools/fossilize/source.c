/* Converts an entry: from JSON to Vulkan's structures, and through the encoder to an object. */
#include "tools/fossilize/source.h"

#include "recording/encode.h"
#include "tools/common/alloc.h"
#include "tools/fossilize/application.h"
#include "tools/fossilize/catalog.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* Of libraries within libraries. It also ends a circle. */
enum { MOST_DEPTH = 8 };

typedef struct FozSource {
    PipelineSource source;
    FozCatalog catalog;
    FozDecoder *decoder;
    FozReader reader;
    Encoded encoded; /* what `get` gave last */
    /* Of the render passes and libraries that pipelines have named. */
    Index known_facts;
    ObjectFacts *facts;
    /* Where the reader's problem is. */
    const FozFile *file;
} FozSource;

typedef struct Conversion {
    FozSource *self;
    int depth;
    bool has_failed;     /* in converting a dependency, which has described its problem */
    const char *missing; /* the kind of a dependency that no archive has */
    uint64_t missing_hash;
} Conversion;

static bool convert(FozSource *self, ObjectId id, FozPlace place, int depth, Encoded *out);

static bool find_facts(Conversion *conversion, ObjectId id, FozPlace place, ObjectFacts *facts)
{
    FozSource *self = conversion->self;
    uint64_t index = self->known_facts.count;
    if (index_find(&self->known_facts, id, &index)) {
        *facts = self->facts[index];
        return true;
    }
    Encoded encoded = {0};
    conversion->has_failed = !convert(self, id, place, conversion->depth + 1, &encoded);
    *facts = encoded.facts;
    encoded_free(&encoded);
    if (conversion->has_failed)
        return false;
    index = self->known_facts.count;
    self->facts = alloc_room(self->facts, index, sizeof *facts);
    self->facts[index] = *facts;
    index_add(&self->known_facts, id, index);
    return true;
}

static ObjectId resolve(void *user, ObjectKind kind, uint64_t hash, ObjectFacts *facts)
{
    static const char *const names[] = {
        [OBJECT_CODE] = "module",
        [OBJECT_SAMPLER_CONVERSION] = "conversion",
        [OBJECT_SAMPLER] = "sampler",
        [OBJECT_SET_LAYOUT] = "set layout",
        [OBJECT_PIPELINE_LAYOUT] = "layout",
        [OBJECT_RENDER_PASS] = "render pass",
        [OBJECT_PIPELINE] = "library",
        [OBJECT_SHADERS] = "shader",
    };
    Conversion *conversion = user;
    ObjectId id = foz_object_id(kind, hash);
    FozPlace place;
    if (conversion->has_failed)
        return 0;
    if (!foz_catalog_find(&conversion->self->catalog, id, &place)) {
        conversion->missing = names[kind];
        conversion->missing_hash = hash;
        return 0;
    }
    bool has_facts = kind == OBJECT_RENDER_PASS || kind == OBJECT_PIPELINE;
    return !has_facts || find_facts(conversion, id, place, facts) ? id : 0;
}

static bool explain(const Conversion *conversion, EncodeStatus status, uint32_t detail)
{
    FozReader *reader = &conversion->self->reader;
    if (status == ENCODE_UNKNOWN_STRUCTURE)
        foz_name_unknown(reader, detail);
    else if (status == ENCODE_UNKNOWN_STATE)
        snprintf(reader->unknown, sizeof reader->unknown, "dynamic state %u", detail);
    else if (conversion->missing)
        foz_fail(&reader->problem, FOZ_DAMAGED,
                 "needs the %s %016" PRIx64 ", which none of the archives has", conversion->missing,
                 conversion->missing_hash);
    else if (status == ENCODE_TOO_LARGE)
        foz_fail(&reader->problem, FOZ_TOO_LARGE, "is too large to be compiled");
    else
        foz_fail(&reader->problem, FOZ_DAMAGED, "is against Vulkan's rules");
    return false;
}

static bool convert_application(FozSource *self, cJSON *json, Encoded *out)
{
    FozApplication application;
    if (!foz_read_application(&self->reader, json, &application))
        return false;
    Encoded instance;
    EncodeStatus status = encode_instance(&instance, &application.instance);
    if (status == ENCODE_OK)
        status =
            encode_device(out, instance.object.bytes, instance.object.size, &application.device);
    else
        out->detail = instance.detail;
    encoded_free(&instance);
    return status == ENCODE_OK || explain(&(Conversion){.self = self}, status, out->detail);
}

static uint32_t structure_type(const FozDecoder *decoder)
{
    static const uint32_t types[] = {
        [FOZ_SAMPLER] = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
        [FOZ_SET_LAYOUT] = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        [FOZ_PIPELINE_LAYOUT] = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        [FOZ_RENDER_PASS] = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
        [FOZ_GRAPHICS] = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        [FOZ_COMPUTE] = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        [FOZ_RAY_TRACING] = VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR,
    };
    return foz_is_render_pass_2(decoder) ? VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO_2
                                         : types[decoder->header.tag];
}

/*
 * Fossilize chains a conversion's own create info to its sampler. This puts `reference` in its
 * place, and returns it, or NULL.
 */
static void *detach_conversion(VkBaseOutStructure *link, VkSamplerYcbcrConversionInfo *reference)
{
    for (; link->pNext; link = link->pNext) {
        VkBaseOutStructure *conversion = link->pNext;
        if (conversion->sType == VK_STRUCTURE_TYPE_SAMPLER_YCBCR_CONVERSION_CREATE_INFO) {
            reference->pNext = conversion->pNext;
            link->pNext = (VkBaseOutStructure *)reference;
            conversion->pNext = NULL;
            return conversion;
        }
    }
    return NULL;
}

static bool convert_info(FozSource *self, cJSON *json, FozPlace place, int depth, Encoded *out)
{
    void *info = foz_read_structure(&self->reader, json, structure_type(self->decoder));
    if (!info)
        return false;
    VkSamplerYcbcrConversionInfo reference = {.sType =
                                                  VK_STRUCTURE_TYPE_SAMPLER_YCBCR_CONVERSION_INFO};
    memcpy(&reference.conversion, &self->decoder->header.hash, sizeof(uint64_t));
    void *detached = detach_conversion(info, &reference);
    if (place.kind == OBJECT_SAMPLER_CONVERSION && !(info = detached))
        return foz_fail(&self->reader.problem, FOZ_DAMAGED, "is a sampler without a conversion");

    /* Dependencies are loaded from here on, in place of this entry's JSON. */
    Conversion conversion = {.self = self, .depth = depth};
    EncodeStatus status = encode_object(
        out, info, &(EncodeCallbacks){&conversion, .handle = resolve, .reads_all_subsets = true});
    if (conversion.has_failed)
        return false;
    /* The encoder does without a handle that may be ignored, but Fossilize writes none of those. */
    if (status == ENCODE_OK && !conversion.missing)
        return true;
    self->file = place.file;
    self->reader.problem.offset = place.offset;
    return explain(&conversion, status, out->detail);
}

/* Opens the entry's file, and makes it the place of whatever problem follows. */
static int visit(FozSource *self, FozPlace place)
{
    int fd = foz_catalog_open(&self->catalog, place.file);
    self->file = place.file;
    self->reader.problem.offset = place.offset;
    if (fd < 0)
        foz_fail_with_errno(&self->reader.problem);
    return fd;
}

/* Whether the entry that was loaded is still the one that the scan found. */
static bool is_unchanged(FozSource *self, ObjectId id, FozPlace place)
{
    return (foz_kind_of(self->decoder->header.tag) ==
                (place.kind == OBJECT_SAMPLER_CONVERSION ? OBJECT_SAMPLER : place.kind) &&
            foz_object_id(place.kind, self->decoder->header.hash) == id) ||
           foz_fail(&self->reader.problem, FOZ_SYSTEM, "has changed since the file was opened");
}

static bool convert(FozSource *self, ObjectId id, FozPlace place, int depth, Encoded *out)
{
    FozProblem *problem = &self->reader.problem;
    int fd = visit(self, place);
    if (fd < 0)
        return false;
    if (depth > MOST_DEPTH)
        return foz_fail(problem, FOZ_DAMAGED, "is a library that links itself, or lies too deep");
    cJSON *json = foz_load(self->decoder, fd, place.offset, FOZ_ALL_TAGS, problem);
    if (!json || !is_unchanged(self, id, place))
        return false;
    ArenaMark mark = self->reader.arena.top;
    bool converted = place.kind == OBJECT_DEVICE ? convert_application(self, json, out)
                                                 : convert_info(self, json, place, depth, out);
    arena_release(&self->reader.arena, mark);
    return converted;
}

static bool read_code(FozSource *self, ObjectId id, FozPlace place, Object *object)
{
    FozModule module;
    int fd = visit(self, place);
    if (fd < 0 ||
        !foz_decode_module(self->decoder, fd, place.offset, &module, &self->reader.problem))
        return false;
    *object = (Object){id, OBJECT_CODE, (uint32_t)module.size, module.code};
    return is_unchanged(self, id, place);
}

static bool convert_unnamed_device(FozSource *self)
{
    cJSON *json = alloc_checked(cJSON_CreateObject());
    self->file = self->catalog.files;
    bool converted = convert_application(self, json, &self->encoded);
    arena_reset(&self->reader.arena);
    cJSON_Delete(json);
    return converted;
}

static bool report_failure(const FozSource *self)
{
    const FozListener *listener = &self->catalog.listener;
    if (self->reader.unknown[0] != '\0')
        listener->unknown(listener->context, self->reader.unknown);
    else
        foz_catalog_report(&self->catalog, self->file, &self->reader.problem);
    return false;
}

static bool get(PipelineSource *source, ObjectId id, Object *object)
{
    FozSource *self = (FozSource *)source;
    FozPlace place = {0};
    encoded_free(&self->encoded);
    self->encoded.heap = NULL;
    self->reader.unknown[0] = '\0';
    if (id != FOZ_UNNAMED_DEVICE && !foz_catalog_find(&self->catalog, id, &place))
        return false;
    if (place.kind == OBJECT_CODE)
        return read_code(self, id, place, object) || report_failure(self);
    if (!(place.file ? convert(self, id, place, 0, &self->encoded) : convert_unnamed_device(self)))
        return report_failure(self);
    *object = self->encoded.object;
    object->id = id;
    return true;
}

static Use get_use(PipelineSource *source, size_t index)
{
    return ((FozSource *)source)->catalog.uses[index];
}

static void close_source(PipelineSource *source)
{
    FozSource *self = (FozSource *)source;
    encoded_free(&self->encoded);
    arena_free(&self->reader.arena);
    foz_decoder_destroy(self->decoder);
    foz_catalog_free(&self->catalog);
    index_free(&self->known_facts);
    free(self->facts);
    free(self);
}

PipelineSource *foz_source_open(const char *const *paths, size_t count, FozListener listener)
{
    FozSource *self = alloc_array(1, sizeof *self);
    if (!foz_catalog_read(&self->catalog, paths, count, listener)) {
        close_source(&self->source);
        return NULL;
    }
    self->source = (PipelineSource){self->catalog.use_count, get_use, get, close_source};
    self->decoder = foz_decoder_create();
    self->reader.arena.failure = &self->reader.failure;
    return &self->source;
}
