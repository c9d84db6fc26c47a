/* Spells out the format by itself, so that a mistake in the reader's constants is not shared. */
#include "tests/support/foz_writer.h"

#include <endian.h>
#include <inttypes.h>
#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

/* A payload being put together. */
typedef struct Draft {
    FILE *stream;
    char *bytes;
    size_t size;
} Draft;

static void require(bool condition)
{
    if (!condition) {
        perror("writing a Fossilize archive");
        abort();
    }
}

FozWriter foz_writer_open(const char *path, int version)
{
    FozWriter writer = {.file = fopen(path, "we"), .version = version};
    require(writer.file && fprintf(writer.file, "\201FOSSILIZEDB%c%c%c%c", 0, 0, 0, version) == 16);
    return writer;
}

FozWriter foz_writer_append(const char *path)
{
    FozWriter writer = {.file = fopen(path, "r+e")};
    require(writer.file && fseek(writer.file, 15, SEEK_SET) == 0);
    writer.version = getc(writer.file);
    require(writer.version != EOF && fseek(writer.file, 0, SEEK_END) == 0);
    return writer;
}

void foz_writer_close(FozWriter *writer)
{
    require(!ferror(writer->file) && fclose(writer->file) == 0);
    writer->file = NULL;
}

static void *deflate_bytes(const void *bytes, size_t size, size_t *deflated_size)
{
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(1);
    require(compressor);
    size_t room = libdeflate_zlib_compress_bound(compressor, size);
    void *deflated = malloc(room);
    require(deflated);
    *deflated_size = libdeflate_zlib_compress(compressor, bytes, size, deflated, room);
    libdeflate_free_compressor(compressor);
    return deflated;
}

uint64_t foz_write_entry(FozWriter *writer, uint32_t tag, uint64_t hash, const void *payload,
                         size_t size)
{
    uint64_t offset = (uint64_t)ftello(writer->file);
    size_t stored_size = size;
    const void *bytes = size > 0 ? payload : "";
    void *deflated = writer->raw ? NULL : deflate_bytes(bytes, size, &stored_size);
    const void *stored = deflated ? deflated : bytes;
    uint32_t crc = writer->unchecked ? 0 : libdeflate_crc32(0, stored, stored_size);
    uint32_t numbers[] = {htole32(stored_size), htole32(writer->raw ? 1 : 2), htole32(crc),
                          htole32(size)};
    fprintf(writer->file, "%024x%016" PRIx64, tag, hash);
    fwrite(numbers, sizeof numbers, 1, writer->file);
    fwrite(stored, 1, stored_size, writer->file);
    free(deflated);
    return offset;
}

static FILE *start_draft(Draft *draft, const FozWriter *writer, const char *key, uint64_t hash)
{
    draft->stream = open_memstream(&draft->bytes, &draft->size);
    require(draft->stream);
    fprintf(draft->stream, "{\"version\":%d,\"%s\":{\"%016" PRIx64 "\":{\"flags\":0,",
            writer->version, key, hash);
    return draft->stream;
}

static uint64_t write_draft(Draft *draft, FozWriter *writer, FozTag tag, uint64_t hash)
{
    require(fclose(draft->stream) == 0);
    uint64_t offset = foz_write_entry(writer, tag, hash, draft->bytes, draft->size);
    free(draft->bytes);
    return offset;
}

static void put_base64(FILE *out, const char *key, const uint8_t *bytes, size_t size)
{
    static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    fprintf(out, "\"%s\":\"", key);
    for (size_t at = 0; at < size; at += 3) {
        uint32_t group = 0;
        for (size_t i = 0; i < 3; i++)
            group = group << 8 | (at + i < size ? bytes[at + i] : 0);
        for (size_t i = 0; i < 4; i++)
            putc(at + i <= size ? DIGITS[group >> (18 - 6 * i) & 63] : '=', out);
    }
    putc('"', out);
}

static void put_varints(FILE *out, const uint8_t *code, size_t size)
{
    uint8_t *varints = malloc(size / 4 * 5 + 1);
    require(varints);
    size_t used = 0;
    for (size_t at = 0; at + 4 <= size; at += 4) {
        uint32_t word = 0;
        memcpy(&word, code + at, sizeof word);
        for (; word >= 0x80; word >>= 7)
            varints[used++] = (uint8_t)(word | 0x80);
        varints[used++] = (uint8_t)word;
    }
    fprintf(out, "\"varintOffset\":0,\"varintSize\":%zu}}}%c", used, 0);
    fwrite(varints, 1, used, out);
    free(varints);
}

uint64_t foz_write_module(FozWriter *writer, uint64_t hash, const void *code, size_t size)
{
    Draft draft;
    FILE *out = start_draft(&draft, writer, "shaderModules", hash);
    fprintf(out, "\"codeSize\":%zu,", size);
    if (writer->base64) {
        put_base64(out, "code", code, size);
        fputs("}}}", out);
    } else {
        put_varints(out, code, size);
    }
    return write_draft(&draft, writer, FOZ_MODULE, hash);
}

static void put_specialization(FILE *out, const SpvcacheSpecialization *specialization)
{
    fprintf(out, ",\"specializationInfo\":{\"dataSize\":%zu,", specialization->data_size);
    put_base64(out, "data", specialization->data, specialization->data_size);
    fputs(",\"mapEntries\":[", out);
    for (size_t i = 0; i < specialization->entry_count; i++) {
        const SpvcacheMapEntry *entry = &specialization->entries[i];
        fprintf(out, "%s{\"offset\":%u,\"size\":%zu,\"constantID\":%u}", i > 0 ? "," : "",
                entry->offset, entry->size, entry->id);
    }
    fputs("]}", out);
}

static void put_stage(FILE *out, const FozStage *stage)
{
    fprintf(out, "{\"flags\":0,\"stage\":%u,\"module\":\"%016" PRIx64 "\",\"name\":\"",
            stage->stage, stage->module);
    for (const uint8_t *next = (const uint8_t *)stage->entry; *next != '\0'; next++)
        fprintf(out, *next < ' ' || *next == '"' || *next == '\\' ? "\\u%04x" : "%c", *next);
    putc('"', out);
    if (stage->specialization)
        put_specialization(out, stage->specialization);
    putc('}', out);
}

/* About 90 numbers in 1.7 KB, which a reader must parse to reach the stages. */
static void put_graphics_state(FILE *out)
{
    for (int group = 0; group < 9; group++) {
        fprintf(out, "\"someState%d\":{\"flags\":0", group);
        for (int field = 0; field < 9; field++)
            fprintf(out, ",\"someSetting%d\":%d%s", field, group * field, field < 2 ? ".0" : "");
        fputs("},", out);
    }
}

uint64_t foz_write_pipeline(FozWriter *writer, FozTag tag, uint64_t hash, const FozStage *stages,
                            size_t stage_count)
{
    const char *key = tag == FOZ_GRAPHICS  ? "graphicsPipelines"
                      : tag == FOZ_COMPUTE ? "computePipelines"
                                           : "raytracingPipelines";
    Draft draft;
    FILE *out = start_draft(&draft, writer, key, hash);
    if (tag == FOZ_GRAPHICS)
        put_graphics_state(out);
    fputs(tag == FOZ_COMPUTE ? "\"stage\":" : "\"stages\":[", out);
    for (size_t i = 0; i < stage_count; i++) {
        fputs(i > 0 ? "," : "", out);
        put_stage(out, &stages[i]);
    }
    fputs(tag == FOZ_COMPUTE ? "}}}" : "]}}}", out);
    return write_draft(&draft, writer, tag, hash);
}
