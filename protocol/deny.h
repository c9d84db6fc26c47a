/* The bodies of the requests about the deny list, and of the list itself. */
#ifndef SPVCACHE_PROTOCOL_DENY_H
#define SPVCACHE_PROTOCOL_DENY_H

#include "base/hash.h"
#include "protocol/protocol.h"

enum { PROTOCOL_HASH_SIZE = sizeof(CodeHash), PROTOCOL_HASH_DIGITS = 2 * PROTOCOL_HASH_SIZE };

typedef CodeHash ProtocolHash;

typedef struct ProtocolHashText {
    char text[PROTOCOL_HASH_DIGITS + 1];
} ProtocolHashText;

ProtocolHashText protocol_hash_text(const uint8_t bytes[PROTOCOL_HASH_SIZE]);
/* False unless the text is all the digits of a hash, in either letter case. */
bool protocol_read_hash(const char *text, ProtocolHash *hash);

/* For PROTOCOL_DENY_ADD, _REMOVE and _GET. Only the first uses more than the hash. */
typedef struct ProtocolDenyRequest {
    ProtocolHash hash;
    ProtocolBytes note;
    ProtocolBytes code; /* the module that has this hash, or nothing */
} ProtocolDenyRequest;

/* Writes the whole frame except the code at its end, and returns the size written. */
size_t protocol_encode_deny_request(uint8_t out[PROTOCOL_SMALL_BUFFER], ProtocolHeader header,
                                    const ProtocolDenyRequest *request);
bool protocol_decode_deny_request(ProtocolBytes body, ProtocolDenyRequest *request);

typedef enum ProtocolDenialKind {
    PROTOCOL_DENIAL_USER = 0,
    PROTOCOL_DENIAL_FAILURE = 1, /* it crashed a worker or overran its time */
    PROTOCOL_DENIAL_CUT = 2,     /* no module: the list is too long, and ends here */
} ProtocolDenialKind;

/* A PROTOCOL_DENIALS body is any number of these. */
typedef struct ProtocolDenial {
    ProtocolHash hash;
    uint8_t kind;         /* ProtocolDenialKind */
    uint32_t module_size; /* 0 if the daemon does not have the bytes */
    uint64_t time;        /* nanoseconds since 1970, or 0 */
    ProtocolBytes text;   /* the user's note, or the cause of the failure */
    ProtocolBytes application;
    ProtocolBytes options; /* of the request that failed */
} ProtocolDenial;

size_t protocol_denial_size(const ProtocolDenial *denial);
void protocol_encode_denial(uint8_t *out, const ProtocolDenial *denial);
/* Takes one off the front of `body`. False at the end, where bytes left over mean a bad body. */
bool protocol_next_denial(ProtocolBytes *body, ProtocolDenial *denial);

#endif
