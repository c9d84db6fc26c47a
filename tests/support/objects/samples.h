/* Random create infos, made from the table of structures. It needs no Check, so 32 bits can too. */
#ifndef SPVCACHE_TESTS_SUPPORT_OBJECTS_SAMPLES_H
#define SPVCACHE_TESTS_SUPPORT_OBJECTS_SAMPLES_H

#include "recording/decode.h"
#include "recording/encode.h"

enum { SAMPLE_COUNT = 1200 }; /* enough to meet every structure */

/* Handles are their own ids, if they are below UNKNOWN_HANDLE. Code has the id of its first word.
 */
#define UNKNOWN_HANDLE (UINT64_C(1) << 40)
extern const EncodeCallbacks sample_encoding;
extern const DecodeCallbacks sample_decoding;

/* What the callbacks say of handles. Any other is a render pass like the first, or a bare library.
 */
enum {
    PASS_WITH_BOTH = 1, /* its second subpass has no attachments */
    LIBRARY_THAT_DISCARDS,
    LIBRARY_WITH_MESH_SHADER,
    NOT_A_LIBRARY,
    FIRST_PLAIN_HANDLE,
};

/* Only `info`, `count` and `instance_info` are set. Padding has `filler`. It is never freed. */
Decoded sample_make(unsigned seed, uint8_t filler);

/* For a sample, or for what was decoded. */
EncodeStatus sample_encode(Encoded *out, const Decoded *sample);

#endif
