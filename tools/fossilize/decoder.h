/* The steps that decoding a module and decoding a pipeline have in common. */
#ifndef SPVCACHE_TOOLS_FOSSILIZE_DECODER_H
#define SPVCACHE_TOOLS_FOSSILIZE_DECODER_H

#include "tools/fossilize/format.h"

#include <cjson/cJSON.h>

/* All but the first describe the latest entry, and are freed when the next is loaded. */
struct FozDecoder {
    struct libdeflate_decompressor *inflater;
    FozHeader header;
    uint8_t *payload; /* JSON, then perhaps a zero and binary data */
    size_t binary_start;
    cJSON *json;
    void *result;
};

/*
 * Reads, checks, inflates and parses an entry. Returns the object that describes its module or
 * pipeline, or NULL.
 */
cJSON *foz_load(FozDecoder *decoder, int fd, uint64_t offset, bool is_module, FozProblem *problem);

/* fields.c */

/* Says that the field is missing or malformed, as the others do when they fail. Returns false. */
bool foz_field_refuse(const char *key, FozProblem *problem);
bool foz_field_number(const cJSON *object, const char *key, uint32_t *value, FozProblem *problem);
char *foz_field_string(const cJSON *object, const char *key, FozProblem *problem);
/* Decodes base64 for just `size` bytes, in place. They are aligned for any type. */
void *foz_field_bytes(cJSON *object, const char *key, size_t size, FozProblem *problem);

#endif
