/* The steps that the decoding of all kinds of entry has in common. */
#ifndef SPVCACHE_TOOLS_FOSSILIZE_DECODER_H
#define SPVCACHE_TOOLS_FOSSILIZE_DECODER_H

#include "tools/fossilize/format.h"

#include <cjson/cJSON.h>

/* A stretch of the file that has been read. */
typedef struct FozWindow {
    uint8_t *bytes;
    size_t size;
    uint64_t offset;
    bool is_kept; /* from one entry to the next */
} FozWindow;

/* All but the first two describe the latest entry, and are freed when the next is loaded. */
struct FozDecoder {
    struct libdeflate_decompressor *inflater;
    FozWindow window;
    FozHeader header;
    uint8_t *payload; /* JSON, then perhaps a zero and binary data */
    size_t binary_start;
    cJSON *json;
    void *result;
};

/*
 * Reads, checks, inflates and parses an entry with one of these tags. Returns the JSON object that
 * describes it, or NULL.
 */
cJSON *foz_load(FozDecoder *decoder, int fd, uint64_t offset, unsigned tags, FozProblem *problem);
/* Whether the entry that was loaded is a VkRenderPassCreateInfo2. */
bool foz_is_render_pass_2(const FozDecoder *decoder);

/* fields.c */

/* Says that the field is missing or malformed, as the others do when they fail. Returns false. */
bool foz_field_refuse(const char *key, FozProblem *problem);
bool foz_field_number(const cJSON *object, const char *key, uint32_t *value, FozProblem *problem);
char *foz_field_string(const cJSON *object, const char *key, FozProblem *problem);
/* Fossilize's hash of another entry, as a string of hex digits. */
bool foz_parse_hash(const cJSON *value, uint64_t *hash);
/* Decodes in place. True if the text held just `size` bytes. */
bool foz_decode_base64(char *text, size_t size);
/* The same for a field. The bytes are aligned for any type. */
void *foz_field_bytes(cJSON *object, const char *key, size_t size, FozProblem *problem);

#endif
