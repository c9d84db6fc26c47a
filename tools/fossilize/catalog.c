#include "tools/fossilize/catalog.h"

#include "base/hash.h"
#include "tools/common/alloc.h"
#include "tools/fossilize/decoder.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A place in the index is a position among all the files' bytes, above the object's kind. */
enum { KIND_BITS = 4 };

/* What a scan of one file found. */
typedef struct Contents {
    ObjectId device; /* the first, or 0 */
    bool has_several_devices;
    ObjectId *pipelines;
    size_t pipeline_count;
} Contents;

ObjectKind foz_kind_of(uint64_t tag)
{
    static const ObjectKind kinds[] = {
        [FOZ_APPLICATION] = OBJECT_DEVICE,    [FOZ_SAMPLER] = OBJECT_SAMPLER,
        [FOZ_SET_LAYOUT] = OBJECT_SET_LAYOUT, [FOZ_PIPELINE_LAYOUT] = OBJECT_PIPELINE_LAYOUT,
        [FOZ_MODULE] = OBJECT_CODE,           [FOZ_RENDER_PASS] = OBJECT_RENDER_PASS,
        [FOZ_GRAPHICS] = OBJECT_PIPELINE,     [FOZ_COMPUTE] = OBJECT_PIPELINE,
        [FOZ_RAY_TRACING] = OBJECT_PIPELINE,
    };
    return kinds[tag];
}

ObjectId foz_object_id(ObjectKind kind, uint64_t hash)
{
    ObjectId id = hash_bytes(kind, &hash, sizeof hash);
    return id > FOZ_UNNAMED_DEVICE ? id : ~id;
}

int foz_catalog_open(FozCatalog *catalog, const FozFile *file)
{
    if (catalog->open_file == file)
        return catalog->fd;
    if (catalog->open_file)
        close(catalog->fd);
    /* Not blocking, in case it is a named pipe. */
    catalog->fd = open(file->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    catalog->open_file = catalog->fd >= 0 ? file : NULL;
    return catalog->fd;
}

void foz_catalog_report(const FozCatalog *catalog, const FozFile *file, const FozProblem *problem)
{
    catalog->listener.problem(catalog->listener.context, file->path, problem);
}

static bool is_archive(FozCatalog *catalog, const FozFile *file)
{
    FozProblem problem = {.cause = FOZ_SYSTEM};
    int fd = foz_catalog_open(catalog, file);
    if (fd < 0)
        snprintf(problem.message, sizeof problem.message, "%s", strerror(errno));
    FozKind kind = fd < 0 ? FOZ_UNREADABLE : foz_identify(fd, file->path, &problem);
    if (kind == FOZ_ARCHIVE || kind == FOZ_EMPTY_FILE)
        return true;
    foz_catalog_report(catalog, file, &problem);
    return false;
}

static ObjectId add_place(FozCatalog *catalog, const FozFile *file, const FozEntry *entry,
                          ObjectKind kind)
{
    ObjectId id = foz_object_id(kind, entry->hash);
    index_add(&catalog->places, id, (file->start + entry->offset) << KIND_BITS | kind);
    return id;
}

static void add_entry(FozCatalog *catalog, const FozFile *file, const FozEntry *entry,
                      Contents *contents)
{
    ObjectKind kind = foz_kind_of(entry->tag);
    ObjectId id = add_place(catalog, file, entry, kind);
    if (kind == OBJECT_SAMPLER) {
        /* A sampler's entry also describes its conversion, if it has one. */
        add_place(catalog, file, entry, OBJECT_SAMPLER_CONVERSION);
    } else if (kind == OBJECT_DEVICE) {
        contents->device = contents->device ? contents->device : id;
        contents->has_several_devices |= id != contents->device;
    } else if (kind == OBJECT_PIPELINE) {
        contents->pipelines = alloc_room(contents->pipelines, contents->pipeline_count, sizeof id);
        contents->pipelines[contents->pipeline_count++] = id;
    }
}

/* Returns the file's size. */
static uint64_t scan_file(FozCatalog *catalog, const FozFile *file, Contents *contents)
{
    FozScan scan;
    FozEntry entry;
    FozProblem problem;
    int fd = foz_catalog_open(catalog, file);
    foz_scan_start(&scan, fd, 0);
    scan.tags = FOZ_ALL_TAGS & ~(1 << FOZ_LINK);
    for (FozStep step; (step = foz_scan_next(&scan, &entry, &problem)) != FOZ_END;) {
        if (step == FOZ_ENTRY)
            add_entry(catalog, file, &entry, contents);
        else
            foz_catalog_report(catalog, file, &problem);
    }
    return fd >= 0 ? scan.file_size : 0;
}

static void add_use(FozCatalog *catalog, Index *seen, ObjectId device, ObjectId pipeline)
{
    if (!index_add(seen, hash_bytes(device, &pipeline, sizeof pipeline), 0))
        return;
    catalog->uses = alloc_room(catalog->uses, catalog->use_count, sizeof *catalog->uses);
    catalog->uses[catalog->use_count++] = (Use){device, pipeline, .milliseconds = 0};
}

/* False unless it links a pipeline to an application, and the archives have both. */
static bool read_link(const FozCatalog *catalog, const cJSON *entry, Use *use)
{
    const cJSON *link = cJSON_GetObjectItemCaseSensitive(entry, "link");
    uint64_t application = 0;
    uint64_t hash = 0;
    uint32_t tag = 0;
    FozProblem problem = {0};
    FozPlace place;
    if (!foz_field_number(link, "tag", &tag, &problem) || !foz_tag_is_in(tag, FOZ_PIPELINE_TAGS) ||
        !foz_parse_hash(cJSON_GetObjectItemCaseSensitive(link, "application"), &application) ||
        !foz_parse_hash(cJSON_GetObjectItemCaseSensitive(link, "hash"), &hash))
        return false;
    *use = (Use){foz_object_id(OBJECT_DEVICE, application), foz_object_id(OBJECT_PIPELINE, hash),
                 .milliseconds = 0};
    return foz_catalog_find(catalog, use->device, &place) &&
           foz_catalog_find(catalog, use->pipeline, &place);
}

/* For archives that were merged. A link that is lost leaves its pipeline to the first device. */
static void add_linked_uses(FozCatalog *catalog, const FozFile *file, Index *seen, Index *linked)
{
    FozScan scan;
    FozEntry entry;
    FozProblem problem;
    Use use;
    FozDecoder *decoder = foz_decoder_create();
    int fd = foz_catalog_open(catalog, file);
    foz_scan_start(&scan, fd, 0);
    scan.tags = 1 << FOZ_LINK;
    for (FozStep step; (step = foz_scan_next(&scan, &entry, &problem)) != FOZ_END;) {
        if (step != FOZ_ENTRY ||
            !read_link(catalog, foz_load(decoder, fd, entry.offset, scan.tags, &problem), &use))
            continue;
        add_use(catalog, seen, use.device, use.pipeline);
        index_add(linked, use.pipeline, 0);
    }
    foz_decoder_destroy(decoder);
}

/* A file that names no application gets the first that any names. */
static void add_uses(FozCatalog *catalog, const Contents *contents)
{
    ObjectId usual = FOZ_UNNAMED_DEVICE;
    for (size_t i = catalog->file_count; i-- > 0;)
        usual = contents[i].device ? contents[i].device : usual;
    Index seen = {0};
    for (size_t i = 0; i < catalog->file_count; i++) {
        Index linked = {0};
        uint64_t unused = 0;
        if (contents[i].has_several_devices)
            add_linked_uses(catalog, &catalog->files[i], &seen, &linked);
        for (size_t j = 0; j < contents[i].pipeline_count; j++)
            if (!index_find(&linked, contents[i].pipelines[j], &unused))
                add_use(catalog, &seen, contents[i].device ? contents[i].device : usual,
                        contents[i].pipelines[j]);
        index_free(&linked);
    }
    index_free(&seen);
}

bool foz_catalog_read(FozCatalog *catalog, const char *const *paths, size_t count,
                      FozListener listener)
{
    *catalog = (FozCatalog){listener, alloc_array(count, sizeof(FozFile)), .file_count = count};
    bool are_archives = true;
    for (size_t i = 0; i < count; i++) {
        catalog->files[i].path = alloc_format("%s", paths[i]);
        are_archives &= is_archive(catalog, &catalog->files[i]);
    }
    if (!are_archives)
        return false;

    Contents *contents = alloc_array(count, sizeof *contents);
    uint64_t start = 0;
    for (size_t i = 0; i < count; i++) {
        catalog->files[i].start = start;
        start += scan_file(catalog, &catalog->files[i], &contents[i]);
    }
    add_uses(catalog, contents);
    for (size_t i = 0; i < count; i++)
        free(contents[i].pipelines);
    free(contents);
    return true;
}

bool foz_catalog_find(const FozCatalog *catalog, ObjectId id, FozPlace *place)
{
    uint64_t packed = 0;
    if (!index_find(&catalog->places, id, &packed))
        return false;
    const FozFile *file = &catalog->files[catalog->file_count - 1];
    while (file->start > packed >> KIND_BITS)
        file--;
    *place = (FozPlace){file, (packed >> KIND_BITS) - file->start,
                        (ObjectKind)(packed & ((1 << KIND_BITS) - 1))};
    return true;
}

void foz_catalog_free(FozCatalog *catalog)
{
    if (catalog->open_file)
        close(catalog->fd);
    for (size_t i = 0; i < catalog->file_count; i++)
        free(catalog->files[i].path);
    free(catalog->files);
    free(catalog->uses);
    index_free(&catalog->places);
}
