/* Writes the archives to be warmed, and reads the modules out of real ones. */
#include "bench/support/bench.h"
#include "bench/warm/warm.h"
#include "tests/support/foz_writer.h"
#include "tools/common/index.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { VERSION = 6, GENERATOR_OFFSET = 8, ANY_STAGE = 0 };
enum { HUGE_MODULES = 300000, HUGE_DISTINCT = 20000, HUGE_ENTRY_BYTES = 13400 };

static void write_copy(FozWriter *writer, uint64_t hash, TestBytes code, uint32_t serial)
{
    memcpy(code.data + GENERATOR_OFFSET, &serial, sizeof serial);
    foz_write_module(writer, hash, code.data, code.size);
}

const char *archive_of_copies(InputSet set, size_t copies)
{
    const char *path = test_temp_path("copies.foz");
    FozWriter writer = foz_writer_open(path, VERSION);
    for (uint32_t i = 0; i < copies * set.count; i++)
        write_copy(&writer, i + 1, set.inputs[i % set.count].code, i);
    foz_writer_close(&writer);
    return path;
}

/* Varints take about a third of a module's bytes. */
static TestBytes smallest_that_fills_an_entry(InputSet set)
{
    TestBytes best = {0};
    for (size_t i = 0; i < set.count; i++) {
        TestBytes code = set.inputs[i].code;
        if (code.size >= 2 * HUGE_ENTRY_BYTES && (!best.data || code.size < best.size))
            best = code;
    }
    if (!best.data)
        bench_fail("no module of %s is large enough", set.name);
    return best;
}

/* Not deflated, which would take many minutes. Modules repeat, to keep the cache small. */
const char *archive_huge(InputSet set)
{
    const char *path = test_temp_path("huge.foz");
    TestBytes code = smallest_that_fills_an_entry(set);
    FozWriter writer = foz_writer_open(path, VERSION);
    writer.raw = true;
    for (uint32_t i = 1; i <= HUGE_MODULES; i++) {
        write_copy(&writer, i, code, i % HUGE_DISTINCT);
        foz_write_pipeline(&writer, FOZ_GRAPHICS, i, &(FozStage){i, "main", ANY_STAGE, NULL}, 1);
    }
    foz_writer_close(&writer);
    return path;
}

static void read_modules(const char *path, FozDecoder *decoder, Index *seen, InputSet *set)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    FozScan scan;
    FozEntry entry;
    FozProblem problem;
    FozModule module;
    if (fd < 0)
        bench_fail("cannot read %s", path);
    foz_scan_start(&scan, fd, 0);
    bool is_archive = foz_identify(fd, path, &problem) == FOZ_ARCHIVE;
    for (FozStep step; is_archive && (step = foz_scan_next(&scan, &entry, &problem)) != FOZ_END;) {
        if (step != FOZ_ENTRY || entry.tag != FOZ_MODULE || !index_add(seen, entry.hash, 0) ||
            !foz_decode_module(decoder, fd, entry.offset, &module, &problem))
            continue;
        Input *grown = reallocarray(set->inputs, set->count + 1, sizeof *grown);
        if (!grown)
            bench_fail("out of memory");
        set->inputs = grown;
        char *code = memcpy(test_alloc(module.size), module.code, module.size);
        set->inputs[set->count++] = (Input){path, {code, module.size}};
    }
    close(fd);
}

InputSet archive_modules(const char *folder)
{
    TestPaths files = test_find_files(folder, ".foz");
    InputSet set = {.name = test_format("the modules of the archives under %s", folder)};
    FozDecoder *decoder = foz_decoder_create();
    Index seen = {0};
    for (size_t i = 0; decoder && i < files.count; i++)
        read_modules(files.paths[i], decoder, &seen, &set);
    index_free(&seen);
    foz_decoder_destroy(decoder);
    return set;
}
