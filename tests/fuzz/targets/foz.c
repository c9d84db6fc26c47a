/* Any bytes as an archive, and as a payload whose header, checksum and compression are right. */
#include <sys/mman.h>
#include <unistd.h>

#include "tests/fuzz/targets/fuzz.h"
#include "tests/support/foz_writer.h"
#include "tools/common/index.h"
#include "tools/fossilize/catalog.h"
#include "tools/fossilize/format.h"
#include "tools/fossilize/source.h"

#include <string.h>

enum { PAYLOAD_HASH = 1 };

static void read_stage(const FozStage *stage)
{
    fuzz_touch(stage->entry, strlen(stage->entry));
    const SpvcacheSpecialization *values = stage->specialization;
    for (uint32_t i = 0; values && i < values->entry_count; i++) {
        const SpvcacheMapEntry *entry = &values->entries[i];
        FUZZ_ASSERT(entry->offset + entry->size <= values->data_size);
    }
    if (values)
        fuzz_touch(values->data, values->data_size);
}

static void read_entry(FozDecoder *decoder, int fd, const FozEntry *entry)
{
    FozProblem problem;
    FozModule module;
    FozPipeline pipeline;
    if (entry->tag == FOZ_MODULE) {
        if (foz_decode_module(decoder, fd, entry->offset, &module, &problem))
            for (size_t i = 0; i < module.size / 4; i++)
                (void)*(const volatile uint32_t *)&module.code[i];
    } else if (foz_decode_pipeline(decoder, fd, entry->offset, &pipeline, &problem)) {
        for (size_t i = 0; i < pipeline.stage_count; i++)
            read_stage(&pipeline.stages[i]);
    }
}

static void read_archive(int fd)
{
    FozProblem problem;
    if (foz_identify(fd, "", &problem) != FOZ_ARCHIVE)
        return;
    FozDecoder *decoder = foz_decoder_create();
    Index index = {0};
    FozScan scan;
    FozEntry entry;
    foz_scan_start(&scan, fd, 0);
    for (FozStep step; (step = foz_scan_next(&scan, &entry, &problem)) != FOZ_END;) {
        if (step != FOZ_ENTRY)
            continue;
        uint64_t place = 0;
        index_add(&index, entry.hash, entry.offset);
        FUZZ_ASSERT(index_find(&index, entry.hash, &place) && place <= entry.offset);
        read_entry(decoder, fd, &entry);
    }
    index_free(&index);
    foz_decoder_destroy(decoder);
}

static void touch_problem(void *context, const char *path, const FozProblem *problem)
{
    (void)context, (void)path;
    fuzz_touch(problem->message, strlen(problem->message));
}

static void touch_name(void *context, const char *structure)
{
    (void)context;
    fuzz_touch(structure, strlen(structure));
}

static void convert(PipelineSource *source, ObjectId id)
{
    Object object;
    if (!source->get(source, id, &object))
        return;
    FUZZ_ASSERT(object.id == id);
    fuzz_touch(object.bytes, object.size);
}

static void convert_archive(const char *path)
{
    PipelineSource *source =
        foz_source_open(&path, 1, (FozListener){touch_problem, touch_name, NULL});
    if (!source)
        return;
    for (size_t i = 0; i < source->use_count; i++) {
        convert(source, source->use(source, i).device);
        convert(source, source->use(source, i).pipeline);
    }
    for (ObjectKind kind = OBJECT_DEVICE; kind < OBJECT_PIPELINE; kind++)
        convert(source, foz_object_id(kind, PAYLOAD_HASH));
    source->close(source);
}

/* What does not start as an archive does is a tag and a payload. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    int fd = memfd_create("archive", 0);
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
    if (size < 2 || data[0] == (uint8_t)FOZ_MAGIC[0]) {
        FUZZ_ASSERT(write(fd, data, size) == (ssize_t)size);
    } else {
        FozWriter writer = foz_writer_open(path, FOZ_NEWEST_VERSION);
        writer.raw = size % 8; /* deflating is slow */
        foz_write_entry(&writer, data[0], PAYLOAD_HASH, data + 1, size - 1);
        /* For a pipeline to name. */
        writer.raw = true;
        foz_write_usual_objects(&writer);
        foz_write_module(&writer, PAYLOAD_HASH, "code", 4);
        foz_writer_close(&writer);
    }
    read_archive(fd);
    convert_archive(path);
    close(fd);
    return 0;
}
