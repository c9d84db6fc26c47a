/* Writes the sample archive, and reads any archive into text. */
#include "tests/fossilize/fixture.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

static const char *const SAMPLE_LINES[SAMPLE_ENTRIES] = {
    "4 a1: 7230203 0 7f 80 3fff 4000 1fffff 200000 fffffff 10000000 ffffffff\n",
    "6 b2: [a1 main 1] [fedcba9876543210 a\"b\\\n\xff 16 9=00 4294967295=fffe0302]\n",
    "4 fedcba9876543210: 7230203 0 7f\n",
    "7 c3: [77 elsewhere 32 9=00 4294967295=fffe0302]\n",
    "9 d4: [a1 rays 256] [a1 miss 2048]\n",
};

Sample write_sample(FozWriter style)
{
    /* On both sides of each length of varint. */
    static const uint32_t CODE[] = {0x07230203, 0,        0x7f,      0x80,       0x3fff,    0x4000,
                                    0x1fffff,   0x200000, 0xfffffff, 0x10000000, 0xffffffff};
    const SpvcacheMapEntry entries[] = {{9, 4, 1}, {UINT32_MAX, 0, 4}};
    const SpvcacheSpecialization values = {2, entries, 5, "\xff\xfe\3\2"};
    const SpvcacheSpecialization empty = {0};
    const FozStage graphics[] = {{0xa1, "main", 1, NULL},
                                 {0, "without a module", 8, &values},
                                 {0xfedcba9876543210, "a\"b\\\n\xff", 16, &values}};
    const FozStage compute = {0x77, "elsewhere", 32, &values};
    const FozStage rays[] = {{0xa1, "rays", 256, &empty}, {0xa1, "miss", 2048, NULL}};

    Sample sample = {.path = test_temp_path("sample.foz")};
    style.file = foz_writer_open(sample.path, style.version).file;
    sample.offsets[0] = foz_write_module(&style, 0xa1, CODE, sizeof CODE);
    sample.offsets[1] = foz_write_pipeline(&style, FOZ_GRAPHICS, 0xb2, graphics, 3);
    sample.offsets[2] = foz_write_module(&style, 0xfedcba9876543210, CODE, 12);
    sample.offsets[3] = foz_write_pipeline(&style, FOZ_COMPUTE, 0xc3, &compute, 1);
    sample.offsets[4] = foz_write_pipeline(&style, FOZ_RAY_TRACING, 0xd4, rays, 2);
    sample.offsets[5] = (uint64_t)ftello(style.file);
    foz_writer_close(&style);
    return sample;
}

const char *sample_text_without(int first_lost, int first_kept)
{
    const char *text = "";
    for (int i = 0; i < SAMPLE_ENTRIES; i++)
        if (i < first_lost || i >= first_kept)
            text = test_format("%s%s", text, SAMPLE_LINES[i]);
    return text;
}

const char *sample_text(void)
{
    return sample_text_without(0, 0);
}

static void print_stage(FILE *out, const FozStage *stage)
{
    const SpvcacheSpecialization *values = stage->specialization;
    fprintf(out, " [%" PRIx64 " %s %u", stage->module, stage->entry, stage->stage);
    for (size_t i = 0; values && i < values->entry_count; i++) {
        const SpvcacheMapEntry *entry = &values->entries[i];
        fprintf(out, " %u=", entry->id);
        for (size_t at = 0; at < entry->size; at++)
            fprintf(out, "%02x", ((const uint8_t *)values->data)[entry->offset + at]);
    }
    putc(']', out);
}

static bool print_entry(FILE *out, FozDecoder *decoder, int fd, const FozEntry *entry,
                        FozProblem *problem)
{
    FozModule module = {0};
    FozPipeline pipeline = {0};
    if (entry->tag == FOZ_MODULE
            ? !foz_decode_module(decoder, fd, entry->offset, &module, problem)
            : !foz_decode_pipeline(decoder, fd, entry->offset, &pipeline, problem))
        return false;
    fprintf(out, "%d %" PRIx64 ":", entry->tag, entry->hash);
    for (size_t i = 0; i < module.size / 4; i++)
        fprintf(out, " %x", module.code[i]);
    for (size_t i = 0; i < pipeline.stage_count; i++)
        print_stage(out, &pipeline.stages[i]);
    putc('\n', out);
    return true;
}

Reading read_archive(const char *path, uint64_t offset)
{
    Reading reading = {0};
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    FozDecoder *decoder = foz_decoder_create();
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    FozScan scan;
    FozEntry entry;
    FozProblem problem;
    foz_scan_start(&scan, fd, offset);
    for (FozStep step = FOZ_END; (step = foz_scan_next(&scan, &entry, &problem)) != FOZ_END;) {
        bool decoded = step == FOZ_ENTRY && print_entry(out, decoder, fd, &entry, &problem);
        if (!decoded && reading.problem_count++ == 0)
            reading.problem = problem;
    }
    close(fd);
    foz_decoder_destroy(decoder);
    fclose(out);
    reading.text = test_format("%s", text);
    free(text);
    return reading;
}
