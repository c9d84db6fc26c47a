#include "bench/precompile/precompile.h"
#include "bench/support/bench.h"
#include "tests/support/foz_writer.h"
#include "tests/support/rng.h"
#include "tools/fossilize/catalog.h"
#include "tools/fossilize/decoder.h"

#include <fcntl.h>
#include <sys/sendfile.h>
#include <unistd.h>
#include <vulkan/vulkan_core.h>

enum { VERTEX_HASH = 1, FRAGMENT_HASH, CONSTANTS = 4 };

static const char VERTEX[] = "#version 450\n"
                             "layout(location = 0) in vec4 position;\n"
                             "void main() { gl_Position = position; }\n";
static const char FRAGMENT[] = "#version 450\n"
                               "layout(constant_id = 0) const uint a = 0;\n"
                               "layout(constant_id = 1) const uint b = 0;\n"
                               "layout(constant_id = 2) const uint c = 0;\n"
                               "layout(constant_id = 3) const uint d = 0;\n"
                               "layout(location = 0) out vec4 colour;\n"
                               "void main() { colour = gl_FragCoord / vec4(a, b, c, d); }\n";

static FozWriter start_archive(const char *path)
{
    FozWriter writer = foz_writer_open(path, FOZ_NEWEST_VERSION);
    foz_write_usual_objects(&writer);
    return writer;
}

const char *archive_of_variants(uint32_t count)
{
    const char *path = test_temp_path("variants.foz");
    TestBytes vertex = test_compile_glsl(VERTEX, "vert", NULL);
    TestBytes fragment = test_compile_glsl(FRAGMENT, "frag", NULL);
    FozWriter writer = start_archive(path);
    foz_write_module(&writer, VERTEX_HASH, vertex.data, vertex.size);
    foz_write_module(&writer, FRAGMENT_HASH, fragment.data, fragment.size);

    uint32_t values[CONSTANTS];
    SpvcacheMapEntry entries[CONSTANTS];
    SpvcacheSpecialization constants = {CONSTANTS, entries, sizeof values, values};
    FozStage stages[] = {{VERTEX_HASH, "main", VK_SHADER_STAGE_VERTEX_BIT, NULL},
                         {FRAGMENT_HASH, "main", VK_SHADER_STAGE_FRAGMENT_BIT, &constants}};
    Rng rng = {1};
    while (count-- > 0) {
        for (uint32_t i = 0; i < CONSTANTS; i++) {
            entries[i] = (SpvcacheMapEntry){i, i * sizeof *values, sizeof *values};
            values[i] = 1 + rng_below(&rng, 255);
        }
        foz_write_pipeline(&writer, FOZ_GRAPHICS, rng_bits(&rng), stages, TEST_COUNT(stages));
    }
    foz_writer_close(&writer);
    return path;
}

const char *archive_of_modules(InputSet set)
{
    const char *path = test_temp_path("modules.foz");
    FozWriter writer = start_archive(path);
    Index seen = {0};
    for (size_t i = 0; i < set.count; i++) {
        TestBytes code = set.inputs[i].code;
        uint64_t hash = object_id(OBJECT_CODE, code.data, code.size);
        if (!index_add(&seen, hash, 0))
            continue;
        foz_write_module(&writer, hash, code.data, code.size);
        foz_write_pipeline(&writer, FOZ_GRAPHICS, hash,
                           &(FozStage){hash, "main", VK_SHADER_STAGE_VERTEX_BIT, NULL}, 1);
    }
    index_free(&seen);
    foz_writer_close(&writer);
    return path;
}

static void append_entries(FozWriter *writer, const char *path, Index *seen, bool deflate_anew)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    FozDecoder *decoder = foz_decoder_create();
    FozScan scan;
    FozEntry entry;
    FozProblem problem;
    foz_scan_start(&scan, fd, 0);
    scan.tags = FOZ_ALL_TAGS & ~(1 << FOZ_LINK);
    for (FozStep step; (step = foz_scan_next(&scan, &entry, &problem)) != FOZ_END;) {
        if (step != FOZ_ENTRY || !foz_load(decoder, fd, entry.offset, scan.tags, &problem) ||
            !index_add(seen, foz_object_id(foz_kind_of(entry.tag), entry.hash), 0))
            continue;
        off_t offset = (off_t)entry.offset;
        ssize_t size = FOZ_ENTRY_HEADER_SIZE + (ssize_t)entry.stored_size;
        if (deflate_anew)
            foz_write_entry(writer, entry.tag, entry.hash, decoder->payload, entry.size);
        else if (fflush(writer->file) != 0 ||
                 sendfile(fileno(writer->file), fd, &offset, size) != size)
            bench_fail("cannot copy from %s", path);
    }
    foz_decoder_destroy(decoder);
    close(fd);
}

const char *archive_merged(TestPaths archives, bool deflate_anew)
{
    const char *path = test_temp_path("merged.foz");
    FozWriter writer = foz_writer_open(path, FOZ_NEWEST_VERSION);
    Index seen = {0};
    for (size_t i = 0; i < archives.count; i++)
        append_entries(&writer, archives.paths[i], &seen, deflate_anew);
    index_free(&seen);
    foz_writer_close(&writer);
    return path;
}
