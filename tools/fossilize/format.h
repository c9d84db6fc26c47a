/* The layout of an archive, and what the parts of the reader share to read it. */
#ifndef SPVCACHE_TOOLS_FOSSILIZE_FORMAT_H
#define SPVCACHE_TOOLS_FOSSILIZE_FORMAT_H

#include "tools/fossilize/foz.h"

#include <sys/types.h>

/* A file starts with these 15 bytes and one for the version. */
#define FOZ_MAGIC "\201FOSSILIZEDB\0\0\0"

enum {
    FOZ_FILE_HEADER_SIZE = 16,
    FOZ_OLDEST_VERSION = 5,
    FOZ_NEWEST_VERSION = 6,

    /* An entry's header is a name in hex, with the tag and the hash, and four 32-bit numbers. */
    FOZ_TAG_DIGITS = 24,
    FOZ_HASH_DIGITS = 16,
    FOZ_NAME_SIZE = FOZ_TAG_DIGITS + FOZ_HASH_DIGITS,
    FOZ_ENTRY_HEADER_SIZE = FOZ_NAME_SIZE + 16,

    FOZ_FORMAT_RAW = 1,
    FOZ_FORMAT_DEFLATE = 2, /* in zlib's wrapper */
};

typedef struct FozHeader {
    uint64_t tag;
    uint64_t hash;
    uint32_t stored_size;
    uint32_t format;
    uint32_t crc; /* of the stored bytes; 0 if there is none */
    uint32_t size;
} FozHeader;

/* Reads FOZ_ENTRY_HEADER_SIZE bytes. False if they do not start with a name. */
bool foz_parse_header(const uint8_t *bytes, FozHeader *header);

/* False unless all the digits, at most 16, are hex. */
bool foz_parse_hex(const void *text, size_t digits, uint64_t *value);

/* Like pread, but short only at the end of the file. */
ssize_t foz_read(int fd, void *bytes, size_t size, uint64_t offset);

/* Describes the loss of the entry at `problem->offset`. Both return false. */
__attribute__((format(printf, 3, 4))) bool foz_fail(FozProblem *problem, FozCause cause,
                                                    const char *format, ...);
bool foz_fail_with_errno(FozProblem *problem);

#endif
