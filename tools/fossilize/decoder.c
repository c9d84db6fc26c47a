/* Gets from an entry's offset to its JSON. No size is believed before it has been checked. */
#include "tools/fossilize/decoder.h"

#include "protocol/protocol.h"
#include "tools/common/alloc.h"

#include <errno.h>
#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    MOST_PIPELINE_BYTES = 8 << 20,
    /* A parsed value takes up to 150 bytes, however short its text. */
    MOST_JSON_VALUES = 1 << 17,
    BEST_DEFLATE_RATIO = 1032,
};

/* Most entries fit in the first, so they cost one read. */
enum { LEAST_READ = 2 << 10, READ_AHEAD = 32 << 10 };

FozDecoder *foz_decoder_create(void)
{
    FozDecoder *decoder = alloc_array(1, sizeof *decoder);
    decoder->inflater = alloc_checked(libdeflate_alloc_decompressor());
    return decoder;
}

static void forget_entry(FozDecoder *decoder)
{
    free(decoder->payload);
    free(decoder->result);
    cJSON_Delete(decoder->json);
    *decoder = (FozDecoder){.inflater = decoder->inflater, .window = decoder->window};
}

static void empty_window(FozWindow *window)
{
    free(window->bytes);
    *window = (FozWindow){.is_kept = window->is_kept};
}

void foz_decoder_read_ahead(FozDecoder *decoder)
{
    empty_window(&decoder->window);
    decoder->window.is_kept = true;
}

void foz_decoder_destroy(FozDecoder *decoder)
{
    if (!decoder)
        return;
    forget_entry(decoder);
    empty_window(&decoder->window);
    libdeflate_free_decompressor(decoder->inflater);
    free(decoder);
}

/* The first `size` bytes of the entry, until the next call. NULL if they cannot be had. */
static const uint8_t *read_entry(FozWindow *window, int fd, size_t size, FozProblem *problem)
{
    uint64_t offset = problem->offset;
    if (offset >= window->offset && offset + size <= window->offset + window->size)
        return window->bytes + (offset - window->offset);
    size_t wanted = MAX(size, window->is_kept ? READ_AHEAD : LEAST_READ);
    empty_window(window);
    window->bytes = alloc_checked(malloc(wanted));
    window->offset = offset;
    ssize_t count = foz_read(fd, window->bytes, wanted, offset);
    if (count < 0)
        foz_fail_with_errno(problem);
    else if ((window->size = (size_t)count) < size)
        foz_fail(problem, FOZ_CUT_OFF, "cut off by the end of the file");
    return window->size >= size ? window->bytes : NULL;
}

static bool sizes_agree(const FozHeader *header)
{
    uint64_t stored = header->stored_size;
    uint64_t size = header->size;
    if (header->format == FOZ_FORMAT_RAW)
        return stored == size;
    /* At worst, deflate spends nine bits on a byte. */
    return size <= stored * BEST_DEFLATE_RATIO && stored <= size + size / 8 + 1024;
}

static bool check_header(FozHeader *header, const uint8_t *bytes, unsigned tags,
                         FozProblem *problem)
{
    bool is_module = tags == 1 << FOZ_MODULE;
    const char *kind = is_module ? "module" : tags == FOZ_PIPELINE_TAGS ? "pipeline" : "entry";
    uint32_t limit = is_module ? PROTOCOL_MAX_MODULE : MOST_PIPELINE_BYTES;
    if (!foz_parse_header(bytes, header) || !foz_tag_is_in(header->tag, tags))
        return foz_fail(problem, FOZ_DAMAGED, "no %s starts here", kind);
    if (header->format != FOZ_FORMAT_RAW && header->format != FOZ_FORMAT_DEFLATE)
        return foz_fail(problem, FOZ_DAMAGED, "unknown compression format %u", header->format);
    if (header->size > limit)
        return foz_fail(problem, FOZ_TOO_LARGE, "inflates to %u bytes, past the %s limit of %u MiB",
                        header->size, kind, limit >> 20);
    return sizes_agree(header) ||
           foz_fail(problem, FOZ_DAMAGED, "its sizes disagree: %u bytes stored for %u",
                    header->stored_size, header->size);
}

/* The payload has one spare byte, for the zero that ends its JSON. */
static bool unpack_payload(FozDecoder *decoder, const uint8_t *stored, FozProblem *problem)
{
    const FozHeader *header = &decoder->header;
    if (header->crc != 0 && header->crc != libdeflate_crc32(0, stored, header->stored_size))
        return foz_fail(problem, FOZ_DAMAGED, "bad checksum");
    decoder->payload = alloc_checked(malloc((size_t)header->size + 1));
    if (header->format == FOZ_FORMAT_RAW) {
        memcpy(decoder->payload, stored, header->size);
        return true;
    }
    enum libdeflate_result result = libdeflate_zlib_decompress(
        decoder->inflater, stored, header->stored_size, decoder->payload, header->size, NULL);
    if (result == LIBDEFLATE_BAD_DATA)
        return foz_fail(problem, FOZ_DAMAGED, "its compressed data is damaged");
    return result == LIBDEFLATE_SUCCESS ||
           foz_fail(problem, FOZ_DAMAGED, "inflates to %s than the %u bytes that it states",
                    result == LIBDEFLATE_SHORT_OUTPUT ? "less" : "more", header->size);
}

static bool read_payload(FozDecoder *decoder, int fd, unsigned tags, FozProblem *problem)
{
    FozWindow *window = &decoder->window;
    const uint8_t *entry = read_entry(window, fd, FOZ_ENTRY_HEADER_SIZE, problem);
    if (!entry || !check_header(&decoder->header, entry, tags, problem))
        return false;
    entry = read_entry(window, fd, FOZ_ENTRY_HEADER_SIZE + decoder->header.stored_size, problem);
    return entry && unpack_payload(decoder, entry + FOZ_ENTRY_HEADER_SIZE, problem);
}

/* Each value but the outermost follows a comma or an opening bracket. */
static bool has_too_many_values(const char *text, size_t length)
{
    size_t count = 0;
    if (length > MOST_JSON_VALUES)
        for (size_t i = 0; i < length; i++)
            count += text[i] == ',' || text[i] == '[' || text[i] == '{';
    return count > MOST_JSON_VALUES;
}

static bool parse_payload(FozDecoder *decoder, FozProblem *problem)
{
    char *text = (char *)decoder->payload;
    text[decoder->header.size] = '\0';
    size_t length = strlen(text);
    decoder->binary_start = length + 1;
    if (has_too_many_values(text, length))
        return foz_fail(problem, FOZ_TOO_LARGE, "its JSON is past the limit of %d values",
                        MOST_JSON_VALUES);
    errno = 0;
    if (!(decoder->json = cJSON_ParseWithLengthOpts(text, length + 1, NULL, true)))
        return errno == ENOMEM ? foz_fail_with_errno(problem)
                               : foz_fail(problem, FOZ_DAMAGED, "its JSON is malformed");
    uint32_t version = 0;
    if (!foz_field_number(decoder->json, "version", &version, problem))
        return false;
    return (version >= FOZ_OLDEST_VERSION && version <= FOZ_NEWEST_VERSION) ||
           foz_fail(problem, FOZ_DAMAGED, "its JSON has the unknown version %u", version);
}

bool foz_is_render_pass_2(const FozDecoder *decoder)
{
    return decoder->header.tag == FOZ_RENDER_PASS &&
           cJSON_GetObjectItemCaseSensitive(decoder->json, "renderPasses2");
}

static cJSON *find_object(const FozDecoder *decoder, FozProblem *problem)
{
    static const char *const collections[FOZ_RAY_TRACING + 1] = {
        [FOZ_SAMPLER] = "samplers",
        [FOZ_SET_LAYOUT] = "setLayouts",
        [FOZ_PIPELINE_LAYOUT] = "pipelineLayouts",
        [FOZ_MODULE] = "shaderModules",
        [FOZ_RENDER_PASS] = "renderPasses",
        [FOZ_GRAPHICS] = "graphicsPipelines",
        [FOZ_COMPUTE] = "computePipelines",
        [FOZ_RAY_TRACING] = "raytracingPipelines",
    };
    const char *key =
        foz_is_render_pass_2(decoder) ? "renderPasses2" : collections[decoder->header.tag];
    if (!key)
        return decoder->json;
    /* An entry holds one object, whose key repeats the hash. */
    const cJSON *collection = cJSON_GetObjectItemCaseSensitive(decoder->json, key);
    if (collection && cJSON_IsObject(collection->child))
        return collection->child;
    foz_field_refuse(key, problem);
    return NULL;
}

cJSON *foz_load(FozDecoder *decoder, int fd, uint64_t offset, unsigned tags, FozProblem *problem)
{
    forget_entry(decoder);
    problem->offset = offset;
    bool is_read = read_payload(decoder, fd, tags, problem);
    if (!decoder->window.is_kept || decoder->window.size > READ_AHEAD)
        empty_window(&decoder->window);
    return is_read && parse_payload(decoder, problem) ? find_object(decoder, problem) : NULL;
}
