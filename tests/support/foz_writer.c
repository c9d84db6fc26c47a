/* Spells out the format by itself, so that a mistake in the reader's constants is not shared. */
#include "tests/support/foz_writer.h"

#include "tests/support/rng.h"

#include <endian.h>
#include <inttypes.h>
#include <libdeflate.h>
#include <stdarg.h>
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

static FILE *open_draft(Draft *draft, const FozWriter *writer)
{
    draft->stream = open_memstream(&draft->bytes, &draft->size);
    require(draft->stream);
    fprintf(draft->stream, "{\"version\":%d,", writer->version);
    return draft->stream;
}

static FILE *start_draft(Draft *draft, const FozWriter *writer, const char *key, uint64_t hash)
{
    fprintf(open_draft(draft, writer), "\"%s\":{\"%016" PRIx64 "\":{\"flags\":0,", key, hash);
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

/* Writes each ' as ", which keeps the JSON below readable. */
__attribute__((format(printf, 2, 3))) static void put_json(FILE *out, const char *format, ...)
{
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    require(vasprintf(&text, format, arguments) >= 0);
    va_end(arguments);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    fputs(text, out);
    free(text);
}

uint64_t foz_write_object(FozWriter *writer, FozTag tag, const char *collection, uint64_t hash,
                          const char *members)
{
    Draft draft;
    FILE *out = open_draft(&draft, writer);
    if (collection)
        put_json(out, "'%s':{'%016" PRIx64 "':{%s}}}", collection, hash, members);
    else
        put_json(out, "%s}", members);
    return write_draft(&draft, writer, tag, hash);
}

void foz_write_usual_objects(FozWriter *writer)
{
    foz_write_object(writer, FOZ_APPLICATION, NULL, FOZ_USUAL_HASH,
                     "'applicationInfo':{'applicationName':'game','engineName':'engine',"
                     "'applicationVersion':1,'engineVersion':2,'apiVersion':4206592},"
                     "'physicalDeviceFeatures':{'robustBufferAccess':0}");
    foz_write_object(writer, FOZ_SET_LAYOUT, "setLayouts", FOZ_USUAL_HASH,
                     "'flags':0,'bindings':[{'descriptorType':7,'descriptorCount':1,"
                     "'stageFlags':2147483647,'binding':0}]");
    foz_write_object(writer, FOZ_PIPELINE_LAYOUT, "pipelineLayouts", FOZ_USUAL_HASH,
                     "'flags':0,'pushConstantRanges':[],'setLayouts':['" FOZ_USUAL "']");
    foz_write_object(writer, FOZ_RENDER_PASS, "renderPasses", FOZ_USUAL_HASH,
                     "'flags':0,'attachments':[{'format':44,'finalLayout':1,'samples':1},"
                     "{'format':126,'finalLayout':1,'samples':1}],'subpasses':[{"
                     "'colorAttachments':[{'attachment':0,'layout':1}],"
                     "'depthStencilAttachment':{'attachment':1,'layout':1}}]");
}

static void put_vertex_input(FILE *out, Rng *rng)
{
    static const unsigned formats_and_sizes[][2] = {{37, 4}, {103, 8}, {106, 12}, {109, 16}};
    unsigned offset = 0;
    put_json(out, "'vertexInputState':{'flags':0,'attributes':[");
    for (unsigned i = 0, count = 1 + rng_below(rng, 6); i < count; i++) {
        const unsigned *format = formats_and_sizes[rng_below(rng, 4)];
        put_json(out, "%s{'location':%u,'binding':0,'offset':%u,'format':%u}", i > 0 ? "," : "", i,
                 offset, format[0]);
        offset += format[1];
    }
    put_json(out, "],'bindings':[{'binding':0,'stride':%u,'inputRate':0}]},", offset);
}

static void put_output_state(FILE *out, Rng *rng)
{
    static const char stencil[] = "{'compareOp':7,'writeMask':0,'reference':0,'compareMask':0,"
                                  "'passOp':0,'failOp':0,'depthFailOp':0}";
    unsigned blends = rng_below(rng, 2);
    unsigned source = blends * rng_below(rng, 10);
    unsigned target = blends * rng_below(rng, 10);
    put_json(out,
             "'colorBlendState':{'flags':0,'logicOp':0,'logicOpEnable':0,"
             "'blendConstants':[0.0,0.0,0.0,0.0],'attachments':[{'dstAlphaBlendFactor':%u,"
             "'srcAlphaBlendFactor':%u,'dstColorBlendFactor':%u,'srcColorBlendFactor':%u,"
             "'colorWriteMask':15,'alphaBlendOp':0,'colorBlendOp':0,'blendEnable':%u}]},",
             target, source, target, source, blends);
    put_json(out,
             "'depthStencilState':{'flags':0,'stencilTestEnable':0,'maxDepthBounds':0.0,"
             "'minDepthBounds':0.0,'depthBoundsTestEnable':0,'depthWriteEnable':%u,"
             "'depthTestEnable':1,'depthCompareOp':%u,'front':%s,'back':%s},",
             !blends, rng_below(rng, 8), stencil, stencil);
}

/* About 90 numbers in 1.7 KB, as in real archives. Some of them vary with the hash. */
static void put_graphics_state(FILE *out, uint64_t hash)
{
    Rng rng = {hash};
    put_json(out, "'renderPass':'" FOZ_USUAL "','subpass':0,"
                  "'dynamicState':{'flags':0,'dynamicState':[0,1]},"
                  "'multisampleState':{'flags':0,'rasterizationSamples':1,'sampleShadingEnable':0,"
                  "'minSampleShading':0.0,'alphaToOneEnable':0,'alphaToCoverageEnable':0},"
                  "'inputAssemblyState':{'flags':0,'topology':3,'primitiveRestartEnable':0},"
                  "'viewportState':{'flags':0,'viewportCount':1,'scissorCount':1},");
    put_json(out,
             "'rasterizationState':{'flags':0,'depthBiasConstantFactor':0.0,"
             "'depthBiasSlopeFactor':0.0,'depthBiasClamp':0.0,'depthBiasEnable':0,"
             "'depthClampEnable':0,'polygonMode':0,'rasterizerDiscardEnable':0,'frontFace':0,"
             "'lineWidth':1.0,'cullMode':%u},",
             rng_below(&rng, 3));
    put_vertex_input(out, &rng);
    put_output_state(out, &rng);
}

uint64_t foz_write_pipeline(FozWriter *writer, FozTag tag, uint64_t hash, const FozStage *stages,
                            size_t stage_count)
{
    const char *key = tag == FOZ_GRAPHICS  ? "graphicsPipelines"
                      : tag == FOZ_COMPUTE ? "computePipelines"
                                           : "raytracingPipelines";
    Draft draft;
    FILE *out = start_draft(&draft, writer, key, hash);
    put_json(out, "'layout':'" FOZ_USUAL "','basePipelineHandle':'0000000000000000',"
                  "'basePipelineIndex':-1,");
    if (tag == FOZ_GRAPHICS)
        put_graphics_state(out, hash);
    fputs(tag == FOZ_COMPUTE ? "\"stage\":" : "\"stages\":[", out);
    for (size_t i = 0; i < stage_count; i++) {
        fputs(i > 0 ? "," : "", out);
        put_stage(out, &stages[i]);
    }
    fputs(tag == FOZ_COMPUTE ? "}}}" : "]}}}", out);
    return write_draft(&draft, writer, tag, hash);
}
