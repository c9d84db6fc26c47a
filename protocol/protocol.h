/*
 * The wire format between clients and the daemon; docs/formats.md gives the bytes. No I/O and no
 * allocation: encoders fill the caller's buffer, decoders point into it.
 *
 * To ask for a module, send protocol_encode_request()'s bytes and then the code. Read
 * PROTOCOL_HEADER_SIZE bytes, decode them, and read `size` more. Each request gets one reply with
 * its id, in any order: the type that answers it, or PROTOCOL_ERROR. The daemon stops reading from
 * a client that leaves replies unread, so a client with many requests out reads while it writes.
 */
#ifndef SPVCACHE_PROTOCOL_PROTOCOL_H
#define SPVCACHE_PROTOCOL_PROTOCOL_H

#include "base/bytes.h"
#include "base/reason.h"

#include <stdbool.h>

enum {
    PROTOCOL_VERSION = 1,
    PROTOCOL_HEADER_SIZE = 16,
    PROTOCOL_TICKET_SIZE = sizeof(ModuleTicket),
    PROTOCOL_MAX_MODULE = 64 << 20,
    PROTOCOL_MAX_OPTIONS = 1 << 20,
    PROTOCOL_MAX_BODY = PROTOCOL_MAX_MODULE + 2 * PROTOCOL_MAX_OPTIONS,
    /* Longer application names, reasons, error messages and texts in statistics are cut. */
    PROTOCOL_MAX_TEXT = 255,
    /* Room for a result without its code, a whole error frame, or one statistic. */
    PROTOCOL_SMALL_BUFFER = 576,
};

typedef BorrowedBytes ProtocolBytes;

/* A string's bytes; NULL gives none. */
ProtocolBytes protocol_text(const char *text);
bool protocol_is_text(ProtocolBytes bytes, const char *text);

/* ---- Frames ---- */

typedef enum ProtocolType {
    PROTOCOL_OPTIMIZE = 0x01, /* answered by PROTOCOL_RESULT */
    PROTOCOL_STATS = 0x02,    /* empty; answered by PROTOCOL_STATISTICS */
    PROTOCOL_STOP = 0x03,     /* empty; PROTOCOL_DONE comes once another daemon could start */
    PROTOCOL_CLEAR = 0x04,    /* empty; PROTOCOL_DONE comes once the user's entries are gone */
    PROTOCOL_FLUSH = 0x05,    /* empty; PROTOCOL_STATISTICS comes once all answers are on disk */
    PROTOCOL_DENY_ADD = 0x06, /* see deny.h; this and the next are answered by PROTOCOL_DONE */
    PROTOCOL_DENY_REMOVE = 0x07,
    PROTOCOL_DENY_LIST = 0x08,        /* empty; answered by PROTOCOL_DENIALS */
    PROTOCOL_DENY_GET = 0x09,         /* answered by PROTOCOL_ORIGINAL, whose body is the module */
    PROTOCOL_ENTRIES_LIST = 0x0a,     /* see entries.h; answered by PROTOCOL_ENTRIES */
    PROTOCOL_ENTRIES_ORIGINAL = 0x0b, /* a ticket; answered by PROTOCOL_ORIGINAL */
    PROTOCOL_ENTRIES_REMOVE = 0x0c,   /* see entries.h; answered by PROTOCOL_ENTRIES */
    PROTOCOL_ZERO = 0x0d,   /* empty; PROTOCOL_DONE comes once the zeroed counts are on disk */
    PROTOCOL_TOTALS = 0x0e, /* empty; answered by PROTOCOL_STATISTICS */
    PROTOCOL_TURN = 0x0f,   /* empty; PROTOCOL_DONE comes once background work may go on */
    PROTOCOL_ENTRIES_EXPORT = 0x10, /* see entries.h; answered by PROTOCOL_ENTRIES */
    PROTOCOL_RESULT = 0x81,
    PROTOCOL_STATISTICS = 0x82,
    PROTOCOL_DONE = 0x83,
    PROTOCOL_DENIALS = 0x84,
    PROTOCOL_ORIGINAL = 0x85,
    PROTOCOL_ENTRIES = 0x86,
    PROTOCOL_ERROR = 0xff,
} ProtocolType;

typedef struct ProtocolHeader {
    uint8_t type;   /* ProtocolType */
    uint16_t flags; /* 0; there are none yet */
    uint32_t id;    /* the client's choice; avoid 0, which errors about the whole stream carry */
    uint32_t size;  /* of the body that follows */
} ProtocolHeader;

typedef enum ProtocolError {
    PROTOCOL_OK = 0,
    PROTOCOL_BAD_MAGIC = 1, /* after this and the next two, the daemon closes the connection */
    PROTOCOL_BAD_VERSION = 2,
    PROTOCOL_TOO_LARGE = 3,
    PROTOCOL_MALFORMED = 4,
    PROTOCOL_UNSUPPORTED = 5, /* a type, flag or option that this daemon does not have */
    PROTOCOL_DENIED = 6,
    PROTOCOL_FAILED = 7, /* the daemon's own trouble, such as no memory */
    PROTOCOL_NOT_FOUND = 8,
} ProtocolError;

const char *protocol_error_text(ProtocolError error);

void protocol_encode_header(uint8_t out[PROTOCOL_HEADER_SIZE], const ProtocolHeader *header);
/* Fills `header` even when it reports an error. */
ProtocolError protocol_decode_header(const uint8_t in[PROTOCOL_HEADER_SIZE],
                                     ProtocolHeader *header);

/* Writes a whole PROTOCOL_ERROR frame and returns its size. */
size_t protocol_encode_error(uint8_t out[PROTOCOL_SMALL_BUFFER], uint32_t id, ProtocolError error,
                             const char *message);
bool protocol_decode_error(ProtocolBytes body, ProtocolError *error, ProtocolBytes *message);

/* ---- Options: everything besides the module that decides the result ---- */

typedef enum ProtocolOptionFlag {
    PROTOCOL_STRIP_DEBUG = 1 << 0,
    PROTOCOL_KEEP_DEBUG = 1 << 1,
    PROTOCOL_FREEZE = 1 << 2,
    PROTOCOL_FOR_DRIVER = 1 << 3,
    PROTOCOL_FOR_SIZE = 1 << 4,
} ProtocolOptionFlag;

typedef struct ProtocolSpec {
    uint32_t id;
    uint32_t size;  /* 1, 2, 4 or 8 bytes */
    uint64_t value; /* zero-extended */
} ProtocolSpec;

/* All zero means the default pipeline on the whole module. NULL and "" are the same. */
typedef struct ProtocolOptions {
    uint32_t flags; /* ProtocolOptionFlag bits */
    uint32_t stage; /* a VkShaderStageFlagBits value, or 0 */
    const char *entry;
    const char *passes;
    const char *skip;
    const ProtocolSpec *specs; /* by rising id; see protocol_sort_specs */
    size_t spec_count;
} ProtocolOptions;

void protocol_sort_specs(ProtocolSpec *specs, size_t count);

/* Equal options have exactly one encoding, so it serves as a key. The default's is empty. */
size_t protocol_options_size(const ProtocolOptions *options);
void protocol_encode_options(uint8_t *out, const ProtocolOptions *options);

/*
 * Accepts that one encoding only. The strings point into `encoded`. The specialization values go
 * to `specs`, which needs room for encoded.size bytes; with NULL they are only checked and counted.
 */
ProtocolError protocol_decode_options(ProtocolBytes encoded, ProtocolOptions *options,
                                      ProtocolSpec *specs);

/* ---- Requests ---- */

typedef ModuleTicket ProtocolTicket; /* opaque to clients */

bool protocol_has_ticket(const ProtocolTicket *ticket);

typedef enum ProtocolRequestFlag {
    PROTOCOL_NO_WAIT = 1 << 0, /* on a miss, start the job and answer PROTOCOL_PENDING at once */
    PROTOCOL_NO_CODE = 1 << 1, /* leave the code out of the result */
} ProtocolRequestFlag;

typedef enum ProtocolPriority {
    PROTOCOL_INTERACTIVE = 0,
    PROTOCOL_WARM_UP = 1,
    PROTOCOL_PRIORITY_COUNT
} ProtocolPriority;

typedef struct ProtocolRequest {
    uint8_t flags;         /* ProtocolRequestFlag bits */
    uint8_t priority;      /* ProtocolPriority */
    ProtocolTicket ticket; /* a ticket or code, never both */
    ProtocolBytes options; /* from protocol_encode_options; at most PROTOCOL_MAX_OPTIONS */
    ProtocolBytes application;
    uint64_t warm_up;   /* the `clock` of the flush that began this request's warm-up, or 0 */
    ProtocolBytes code; /* at most PROTOCOL_MAX_MODULE */
} ProtocolRequest;

/* The size of what protocol_encode_request writes: the whole frame except the code at its end. */
size_t protocol_request_size(const ProtocolRequest *request);
void protocol_encode_request(uint8_t *out, uint32_t id, const ProtocolRequest *request);
ProtocolError protocol_decode_request(ProtocolBytes body, ProtocolRequest *request);

/* ---- Results ---- */

typedef enum ProtocolStatus {
    PROTOCOL_OPTIMIZED = 0,      /* the only status that comes with code */
    PROTOCOL_UNCHANGED = 1,      /* use the original; `reason` says why */
    PROTOCOL_INVALID = 2,        /* a bad module or bad options; `reason` says which */
    PROTOCOL_UNKNOWN_TICKET = 3, /* ask again with the code */
    PROTOCOL_PENDING = 4,        /* a miss under PROTOCOL_NO_WAIT; use the original */
    PROTOCOL_CACHE_FULL = 5,     /* a miss with `warm_up` set, and no room that it may take */
} ProtocolStatus;

typedef enum ProtocolResultFlag {
    PROTOCOL_HIT = 1 << 0,
    PROTOCOL_FALLBACK = 1 << 1,    /* unchanged because the optimizer or its worker failed */
    PROTOCOL_USER_DENIED = 1 << 2, /* unchanged, like all its variants, because the user said so */
} ProtocolResultFlag;

typedef struct ProtocolResult {
    uint8_t status;        /* ProtocolStatus; on an unknown one, use the original */
    uint8_t flags;         /* ProtocolResultFlag bits */
    uint32_t output_size;  /* if optimized, of the code, whether or not it is here */
    uint64_t nanoseconds;  /* the optimizer's time when it made this result */
    ProtocolTicket ticket; /* may be none */
    uint8_t reason_code;   /* Reason; an unknown one decodes as REASON_OTHER */
    ProtocolBytes reason;  /* its detail, which may quote the module: escape it before showing it */
    ProtocolBytes code;    /* the end of the body, a multiple of 8 bytes from its start */
} ProtocolResult;

/* Writes the whole frame except the code at its end, and returns the size written. */
size_t protocol_encode_result(uint8_t out[PROTOCOL_SMALL_BUFFER], uint32_t id,
                              const ProtocolResult *result);
bool protocol_decode_result(ProtocolBytes body, ProtocolResult *result);

/* ---- Statistics: named values, so that a client can show those it has never heard of ---- */

typedef struct ProtocolStat {
    ProtocolBytes name;
    bool is_text;
    uint64_t number;
    ProtocolBytes text;
    ProtocolBytes row; /* if it has data, this is one row of the table `name`: more statistics */
} ProtocolStat;

/* Returns the size written. A PROTOCOL_STATISTICS body is any number of these. */
size_t protocol_encode_stat(uint8_t out[PROTOCOL_SMALL_BUFFER], const ProtocolStat *stat);
/* Writes what goes before a row of that many bytes, and returns its size. */
size_t protocol_encode_row(uint8_t out[PROTOCOL_SMALL_BUFFER], const char *table, size_t row_size);
/* Takes one off the front of `body`. False at the end, where bytes left over mean a bad body. */
bool protocol_next_stat(ProtocolBytes *body, ProtocolStat *stat);

#endif
