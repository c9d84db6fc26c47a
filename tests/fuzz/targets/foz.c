/* Any bytes as an archive, and as a payload whose header, checksum and compression are right. */
#include <sys/mman.h>
#include <unistd.h>

#include "tests/fuzz/targets/fuzz.h"
#include "tests/support/foz_writer.h"
#include "tools/common/index.h"
#include "tools/fossilize/format.h"

#include <string.h>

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

/* What does not start as an archive does is a tag and a payload. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    int fd = memfd_create("archive", 0);
    if (size < 2 || data[0] == (uint8_t)FOZ_MAGIC[0]) {
        FUZZ_ASSERT(write(fd, data, size) == (ssize_t)size);
    } else {
        char path[32];
        snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
        FozWriter writer = foz_writer_open(path, FOZ_NEWEST_VERSION);
        writer.raw = size % 8; /* deflating is slow */
        foz_write_entry(&writer, data[0], 1, data + 1, size - 1);
        foz_writer_close(&writer);
    }
    read_archive(fd);
    close(fd);
    return 0;
}
